// A YAML file of a charm's or for one, with errors that name the line and the field.
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import * as z from 'zod/mini';
import { repeatedKeyIn } from '../../../agent/common/repeated-key.ts';
import { type InputError, messageOf } from '../../../shared/errors.ts';
import { invalidCharm } from '../../../shared/models/charm-entries.ts';
import { describeYamlError, isStrayTag, TAG_ADVICE, withoutQuotation } from '../../storage/yaml-faults.ts';

export const MAX_YAML_BYTES = 512 * 1024;
const MAX_DEPTH = 32;
const NOUNS: Record<string, string> = { string: 'text', array: 'a list' };

type Path = readonly PropertyKey[];

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input == null) return issue.input === null ? 'has no value' : 'is missing';
  if (issue.code === 'invalid_type') return `must be ${NOUNS[issue.expected] ?? 'a set of "key: value" lines'}`;
  if (issue.code === 'invalid_value')
    return `must be one of ${issue.values.join(', ')}, not ${JSON.stringify(issue.input).slice(0, 60)}`;
  return undefined;
}

function depthWithin(value: unknown, limit: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return limit > 0 && Object.values(value).every((inner) => depthWithin(inner, limit - 1));
}

export class CharmYaml {
  /** With YAML's own types. */
  readonly typed: unknown;
  /** With every value as the text that was written, so that `1.30`, `0123` and `no` stay as they are. */
  readonly written: unknown;
  readonly #name: string;
  readonly #refuse: (why: string) => InputError;
  readonly #lines = new LineCounter();
  readonly #document: Document;

  constructor(name: string, text: string, refuse: (why: string) => InputError = invalidCharm) {
    this.#refuse = refuse;
    this.#name = name;
    const options = {
      lineCounter: this.#lines,
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'error',
    } as const;
    this.#document = parseDocument(text, options);
    const [error] = this.#document.errors;
    if (error) {
      const line = text.split('\n')[this.#lines.linePos(error.pos[0]).line - 1] ?? '';
      throw this.#refuse(`${this.#placeAt(error.pos[0])}: ${describeYamlError(error, line)}`);
    }
    this.typed = this.#value();
    const repeated = repeatedKeyIn(this.#document);
    if (repeated !== undefined)
      throw refuse(`${this.#placeAt(repeated)}: This is not valid YAML: Map keys must be unique.`);
    visit(this.#document, {
      Scalar: (place, node) => {
        // Such a line is valid, but is no longer under the key that it seems to be under.
        if (place === 'key' && node.source?.startsWith('\u00A0'))
          throw refuse(`${this.#placeAt(node.range?.[0] ?? 0)}: The line is indented with no-break spaces.`);
        if (isStrayTag(node.tag)) throw refuse(`${this.#placeAt(node.range?.[0] ?? 0)}: ${TAG_ADVICE}`);
        if (typeof node.value === 'number' || typeof node.value === 'boolean') node.value = node.source;
      },
    });
    this.written = this.#value();
  }

  /** What was written under `path`, checked against `schema`. */
  read<Value>(schema: z.ZodMiniType<Value>, path: Path = []): Value {
    const result = z.safeParse(schema, valueAt(this.written, path) ?? {}, { error: wording });
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    const message = issue?.code === 'invalid_key' ? issue.issues[0]?.message : issue?.message;
    throw this.refusal([...path, ...(issue?.path ?? [])], message ?? 'is not valid');
  }

  /** `why` completes a sentence that starts with the field's name. */
  refusal(path: Path, why: string): InputError {
    const field = path.length > 0 ? JSON.stringify(path.map(String).join('.')) : 'The file';
    return this.#refuse(`${this.#placeOf(path)}: ${field} ${why}.`);
  }

  #value(): unknown {
    let value: unknown;
    try {
      value = this.#document.toJS();
    } catch (error) {
      throw this.#refuse(`${this.#name}: This is not valid YAML: ${withoutQuotation(messageOf(error))}.`);
    }
    if (!depthWithin(value, MAX_DEPTH)) throw this.refusal([], `nests deeper than ${MAX_DEPTH} levels, the limit`);
    return value;
  }

  #placeOf(path: Path): string {
    let node: unknown = this.#document.contents;
    let offset: number | undefined;
    for (const key of path) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0];
    }
    return offset === undefined ? this.#name : this.#placeAt(offset);
  }

  #placeAt(offset: number): string {
    return `${this.#name}:${this.#lines.linePos(offset).line}`;
  }
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (inner, key) =>
      typeof inner === 'object' && inner !== null && Object.hasOwn(inner, key) ? Reflect.get(inner, key) : undefined,
    value,
  );
}
