// The ini dialect that Kubernetes' cloud providers read their settings in.
const ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n', '\t': '\\t' };

export function gcfgQuoted(text: string): string {
  return `"${text.replaceAll(/[\\"\n\t]/g, (character) => ESCAPES[character] ?? character)}"`;
}

/** A setting with no value is left out. */
export function gcfgSection(heading: string, settings: Record<string, string | undefined>): string {
  const lines = Object.entries(settings).flatMap(([key, value]) => (value ? [`${key} = ${gcfgQuoted(value)}\n`] : []));
  return `[${heading}]\n${lines.join('')}`;
}
