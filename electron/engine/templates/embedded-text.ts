// Text inside a template that is not YAML: a command, a script, an ini file. Slipway cannot quote a value for
// these languages, so it refuses one that would be misread.

/** `line` is a file of one line, or just a value. */
export type Language = 'shell' | 'file' | 'line';

/** What a scalar holds, going by its text and by the keys above it. Nothing for an ordinary value. */
export function languageOf(text: string, keys: readonly string[]): Language | undefined {
  if (text.startsWith('#!') || /Commands$|^(?:run|boot)cmd$/.test(keys.at(-1) ?? '')) return 'shell';
  if (text.trim().includes('\n') || keys.at(-1) === 'content') return 'file';
  return /^(?:data|stringData)$/.test(keys.at(-2) ?? '') ? 'line' : undefined;
}

/** Why `value` would not be read as itself after `before`, the start of its line. */
export function embeddingProblem(value: string, before: string, language: Language): string | undefined {
  const shell = language === 'shell';
  const quote = openQuote(before);
  if (language === 'line' && quote === '') return undefined;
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
