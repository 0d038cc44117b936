// An ini file as the aws command reads it, with Python's configparser. The JavaScript SDK's reader differs: it misses
// some headers, and then gives their keys to the section above.
import { InputError } from '../../../../shared/common/errors.ts';

/** A value of several lines keeps its line breaks. */
export type Section = Partial<Record<string, string>>;

/** Its settings count for every other section. It is not the profile `default`. */
const SHARED_SECTION = 'DEFAULT';
const MAX_SETTINGS = 200;

/** No error quotes the text, which holds keys. */
export function parseIni(text: string, path: string): Map<string, Section> {
  const sections = new Map<string, Map<string, string[]>>();
  let section: Map<string, string[]> | undefined;
  let value: string[] | undefined;
  let level = 0;
  for (const [index, whole] of text.split('\n').entries()) {
    const invalidLine = (why: string): InputError =>
      new InputError('aws-file-invalid', `${path}:${index + 1}: ${why}`, {
        remedy: 'Correct that line and try again.',
      });
    const line = whole.trim();
    const indent = whole.length - whole.trimStart().length;
    if (/^[#;]/.test(line)) continue;
    if (!line || (value && indent > level)) {
      value?.push(line);
      continue;
    }
    level = indent;
    const header = /^\[(.+)\]/s.exec(line)?.[1];
    if (header) {
      if (header !== SHARED_SECTION && sections.has(header)) throw invalidLine('An earlier section has this name.');
      section = sections.get(header) ?? new Map<string, string[]>();
      sections.set(header, section);
      value = undefined;
      continue;
    }
    const separator = line.search(/[=:]/);
    if (!section) throw invalidLine('The line comes before the first [section].');
    if (separator < 1) throw invalidLine('The line is neither a [section] nor "name = value".');
    const key = line.slice(0, separator).trimEnd().toLowerCase();
    if (section.size >= MAX_SETTINGS)
      throw invalidLine(`Its section has over ${MAX_SETTINGS} settings, which is the limit.`);
    if (section.has(key)) throw invalidLine('Its section has this setting already.');
    value = [line.slice(separator + 1).trimStart()];
    section.set(key, value);
  }
  const joined = (settings?: Map<string, string[]>): Section =>
    Object.fromEntries([...(settings ?? [])].map(([key, lines]) => [key, lines.join('\n').trimEnd()]));
  const shared = joined(sections.get(SHARED_SECTION));
  sections.delete(SHARED_SECTION);
  return new Map([...sections].map(([name, own]) => [name, { ...shared, ...joined(own) }]));
}

/** As Python's shlex splits a line: quotes and backslashes count, and nothing else. Nothing if a quote is left open. */
export function wordsOf(line: string): string[] | undefined {
  const words: string[] = [];
  let [end, isInWord] = [0, false];
  for (const match of line.matchAll(/([ \t\r\n]+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^ \t\r\n'"\\]+)/gsy)) {
    const [whole, space, single, double, escaped, plain] = match;
    const piece = single ?? double?.replaceAll(/\\(["\\])/g, '$1') ?? escaped ?? plain;
    if (piece !== undefined) words.push((isInWord ? words.pop() : '') + piece);
    [end, isInWord] = [match.index + whole.length, !space];
  }
  return end === line.length ? words : undefined;
}
