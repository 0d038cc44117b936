// Text inside a template that is not YAML: a command, a script, an ini file. We cannot quote for it, only notice.

/** Why `value` would not be read as itself after `before`, the start of its line. `alone`: it is all of that line. */
export function embeddingProblem(value: string, before: string, alone: boolean, shell: boolean): string | undefined {
  if (alone) return undefined;
  const quote = openQuote(before);
  const special = {
    '"': shell ? /["\\$`]/ : /["\\\n]/,
    "'": shell ? /'/ : /['\n]/,
    '': shell ? /["'\\$`;&|<>()\n]|(?:^|\s)#/ : /["\\\n]|(?:^|\s)[#;]/,
  }[quote];
  if (!special.test(value)) return undefined;
  const how = { '"': 'between double quotes', "'": 'between single quotes', '': 'without quotes' }[quote];
  return `puts it ${how} in ${shell ? 'a shell command' : 'a file'}, where some of its characters would mean something else`;
}

function openQuote(text: string): '"' | "'" | '' {
  const rest = text.replaceAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(["']).*/g, (_, open?: string) => open ?? '');
  return rest.endsWith('"') ? '"' : rest.endsWith("'") ? "'" : '';
}
