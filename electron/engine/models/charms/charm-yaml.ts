// A charm's YAML file, a bundle or a resource file, with errors that name the line and the field.
import { isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import * as z from 'zod/mini';
import type { InputError } from '../../../../shared/common/errors.ts';
import { invalidCharm } from '../../../../shared/node/juju/charm-entries.ts';
import { type Dialect, ONE_DOCUMENT, YamlFile } from '../../../../shared/node/yaml/read.ts';

export const MAX_YAML_BYTES = 512 * 1024;
const DIALECT: Dialect = {
  scalars: 'typed',
  merge: true,
  refusesRepeatedKeys: true,
  refusesStrayTags: true,
  maxDepth: 32,
};
const NOUNS: Record<string, string> = { string: 'text', array: 'a list' };

type Path = readonly PropertyKey[];

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input == null) return issue.input === null ? 'has no value' : 'is missing';
  if (issue.code === 'invalid_type') return `must be ${NOUNS[issue.expected] ?? 'a set of "key: value" lines'}`;
  if (issue.code === 'invalid_value')
    return `must be one of ${issue.values.join(', ')}, not ${JSON.stringify(issue.input).slice(0, 60)}`;
  return undefined;
}

export class CharmYaml {
  /** With YAML's own types. */
  readonly typed: unknown;
  /** With every value as the text that was written, so that `1.30`, `0123` and `no` stay as they are. */
  readonly written: unknown;
  readonly #name: string;
  readonly #refuse: (why: string) => InputError;
  readonly #file: YamlFile;

  /** `onlyOne` says why a second document is refused. */
  constructor(name: string, text: string, refuse: (why: string) => InputError = invalidCharm, onlyOne = ONE_DOCUMENT) {
    this.#refuse = refuse;
    this.#name = name;
    const file = new YamlFile(text, { ...DIALECT, onlyOne }, (why, { line }) => refuse(`${name}:${line}: ${why}`));
    this.#file = file;
    this.typed = file.data();
    visit(file.documents[0] ?? null, {
      Scalar: (place, node) => {
        // Such a line is valid, but is no longer under the key that it seems to be under.
        if (place === 'key' && node.source?.startsWith('\u00A0'))
          throw file.refusal(node, 'The line is indented with no-break spaces.');
        if (typeof node.value === 'number' || typeof node.value === 'boolean') node.value = node.source;
      },
    });
    this.written = file.data();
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

  #placeOf(path: Path): string {
    let node: unknown = this.#file.contents;
    let nearest: unknown;
    for (const key of path) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) nearest = marker;
    }
    return nearest ? `${this.#name}:${this.#file.placeOf(nearest).line}` : this.#name;
  }
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (inner, key) =>
      typeof inner === 'object' && inner !== null && Object.hasOwn(inner, key) ? Reflect.get(inner, key) : undefined,
    value,
  );
}
