// Writing the POSIX shell scripts that run on a host, and reading what they print.
import { shellWord } from '../../../../../shared/common/shell.ts';

type Words = string | number | readonly string[];

/** Every value becomes quoted words, so it stays text. The shell's own `${name}` is written `\${name}`. */
export function sh({ raw }: TemplateStringsArray, ...values: Words[]): string {
  const quoted = values.map((value) => [value].flat().map(String).map(shellWord).join(' '));
  return raw.map((text, index) => text.replaceAll('\\${', '${') + (quoted[index] ?? '')).join('');
}

export function script(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

/** The output of a script whose lines are each a key, a space and a value. */
export class Report {
  readonly #values = new Map<string, string[]>();

  constructor(output: string) {
    for (const [, key = '', value = ''] of output.matchAll(/^(\S+) (.*)$/gm)) {
      const values = this.#values.get(key) ?? [];
      values.push(value.trim());
      this.#values.set(key, values);
    }
  }

  all(key: string): string[] {
    return (this.#values.get(key) ?? []).filter(Boolean);
  }

  one(key: string): string | undefined {
    return this.all(key)[0];
  }

  /** Each value, split at blanks. */
  rows(key: string): string[][] {
    return this.all(key).map((value) => value.split(/\s+/));
  }
}
