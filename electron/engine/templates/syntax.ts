// The `${…}` language of clusterctl's templates. Its oddities are kept, so that a template means the same in both.
import { InputError } from '../../../shared/common/errors.ts';

const MAX_NESTING = 20;

export interface Expression {
  variable: string;
  /** `length` for `${#V}`, `default` for every form that gives one, and otherwise as written. */
  operator: string;
  args: Part[];
  line: number;
}

export type Part = string | Expression;

const SPACED = /\$\{[\t\n\f\r ]*([\w$]+)[\t\n\f\r ]*\}/g;
const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[=?+-]|=|:(?=\p{ASCII})|[,^]{1,2}|\/[/#%]?|##?|%%?/uy;
const DEFAULTS = new Set([':=', ':-', ':?', ':+', '=']);

export function badTemplate(message: string): InputError {
  return new InputError('invalid-template', message, {
    remedy: 'Correct the file and try again. Nothing was changed.',
  });
}

export function unlessInvalid<Value>(attempt: () => Value): Value | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function parseTemplate(text: string): Part[] {
  return new Parser(text.replaceAll(SPACED, (_, name: string) => `\${${name}}`)).parts();
}

class Parser {
  readonly #text: string;
  #at = 0;
  #line = 1;
  #counted = 0;

  constructor(text: string) {
    this.#text = text;
  }

  parts(): Part[] {
    const parts: Part[] = [];
    while (this.#at < this.#text.length) parts.push(this.#part('', ['$$'], 0));
    return parts;
  }

  /** One expression, or the text up to the next one or to any of `stops`. */
  #part(stops: string, escapes: readonly string[], depth: number): Part {
    if (this.#take(/\$\{/y)) return this.#expression(depth + 1);
    const text = this.#text;
    let result = '';
    let from = this.#at;
    while (this.#at < text.length && !text.startsWith('${', this.#at)) {
      if (escapes.some((escape) => text.startsWith(escape, this.#at))) {
        result += text.slice(from, this.#at);
        from = ++this.#at;
      } else if (stops.includes(text.charAt(this.#at))) break;
      this.#at++;
    }
    return result + text.slice(from, this.#at) || this.#refuse();
  }

  #expression(depth: number): Expression {
    for (; this.#counted < this.#at; this.#counted++) if (this.#text[this.#counted] === '\n') this.#line++;
    const line = this.#line;
    if (depth > MAX_NESTING) throw badTemplate(`Line ${line} nests variables more than ${MAX_NESTING} deep.`);
    const length = this.#take(/#/y);
    const variable = this.#take(NAME) || this.#refuse();
    const written = length ? 'length' : this.#take(OPERATOR);
    const operator = DEFAULTS.has(written) ? 'default' : written;
    const args = this.#arguments(operator, depth);
    if (!this.#take(/\}/y)) this.#refuse();
    return { variable, operator, args, line };
  }

  #arguments(operator: string, depth: number): Part[] {
    const closing = (): boolean => this.#text[this.#at] === '}';
    const args: Part[] = [];
    if (operator === 'default') {
      while (!closing()) args.push(this.#part('}', [], depth));
    } else if (operator === ':') {
      args.push(this.#part(':}', [], depth));
      if (this.#take(/:+/y)) args.push(this.#part('}', [], depth));
    } else if (operator.startsWith('/')) {
      const escapes = ['$$', '\\/', '\\\\'];
      args.push(this.#part('/', escapes, depth));
      if (!this.#take(/\/+/y)) this.#refuse();
      if (!closing()) args.push(this.#part('}', escapes, depth));
    } else if (/^[#%]/.test(operator)) {
      args.push(this.#part('}', [], depth));
    }
    return args;
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text)?.[0] ?? '';
    this.#at += found.length;
    return found;
  }

  #refuse(): never {
    throw badTemplate(
      `Line ${this.#line} has a \${…} that clusterctl does not accept. ` +
        'Write ${NAME} or ${NAME:=default}, or $${ for a ${ that is to stay as it is.',
    );
  }
}

export interface TemplateVariable {
  name: string;
  required: boolean;
  /** As the template writes it. */
  default?: string;
}

/** In order of appearance. As in clusterctl, one is required when its first use outside any other has no argument. */
export function variablesIn(parts: readonly Part[]): TemplateVariable[] {
  const found = new Map<string, TemplateVariable>();
  let level = parts.filter((part) => typeof part !== 'string');
  for (let outermost = true; level.length > 0; outermost = false) {
    for (const { variable: name, operator, args } of level) {
      if (found.has(name)) continue;
      const written = args.map((arg) => (typeof arg === 'string' ? arg : `\${${arg.variable}}`)).join('');
      const required = outermost && args.length === 0;
      found.set(name, { name, required, ...(operator === 'default' && written && { default: written }) });
    }
    level = level.flatMap(({ args }) => args.filter((arg) => typeof arg !== 'string'));
  }
  return [...found.values()];
}
