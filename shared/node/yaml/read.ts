// The one reader of YAML. The linter keeps everything else away from the library's own, which has no limits.
import { Composer, type Document, isAlias, isNode, isScalar, LineCounter, type Tags, visit } from 'yaml';
import { messageOf } from '../../common/errors.ts';
import { describeYamlError, isStrayTag, notYaml, TAG_ADVICE } from './faults.ts';
import { Aliases, MAX_DEPTH, tokensOf } from './limits.ts';

/** How the program that a file is for reads it. */
export interface Dialect {
  /** What unquoted values mean: YAML 1.2's types, or else text, but for what these tags match. */
  scalars: 'typed' | Tags;
  /** Whether `<<` merges a map. */
  merge?: boolean;
  /** Without this, the last of the duplicate keys wins. */
  refusesRepeatedKeys?: boolean;
  /** Without this, an unknown tag is dropped. */
  refusesStrayTags?: boolean;
  /** Gives what can be made out of a text that is not valid. */
  ignoresErrors?: boolean;
  /** Why a second document is refused. Without this, a file may hold many. */
  onlyOne?: string;
  maxDepth?: number;
}

export interface Place {
  line: number;
  col: number;
}

/** `why` is whole sentences, which quote nothing of the file. */
export type Refuse = (why: string, place: Place) => Error;

export const ONE_DOCUMENT = 'It holds several YAML documents, and may hold only one.';

/** The library compares each key of an ordered map with every other. Go's readers take it as the list that it is. */
const ORDERED_MAP: Tags = [{ tag: 'tag:yaml.org,2002:omap', collection: 'seq', resolve: (list) => list }];

export function isBlank(node: unknown): boolean {
  return node === null || (isScalar(node) && node.type === 'PLAIN' && /^(|~|null)$/.test(node.source ?? ''));
}

/** The library has no setting for this, and each of a file's half a million mistakes would cost it a stack trace. */
function keepFirstError(composer: Composer): void {
  const report = composer['onError'] as (...args: unknown[]) => void;
  let errors = 0;
  composer['onError'] = (source: unknown, code: string, message: string, isWarning?: boolean): void => {
    if (!isWarning && ++errors === 1) report(source, code, message);
  };
}

export class YamlFile {
  /** The documents that are not empty. */
  readonly documents: Document.Parsed[] = [];
  readonly #lines = new LineCounter();
  readonly #aliases: Aliases;
  readonly #refuse: Refuse;

  constructor(text: string, dialect: Dialect, refuse: Refuse) {
    const { scalars, merge = false, maxDepth = MAX_DEPTH } = dialect;
    const fault = (offset: number, why: string): Error => refuse(why, this.#lines.linePos(offset));
    this.#refuse = refuse;
    this.#aliases = new Aliases(maxDepth, fault);
    const composer = new Composer({
      ...(scalars === 'typed' ? { customTags: ORDERED_MAP } : { schema: 'failsafe', customTags: scalars }),
      merge,
      // The library's check compares each key with every other, which takes a minute for a large file.
      uniqueKeys: false,
      logLevel: 'silent',
    });
    keepFirstError(composer);
    for (const document of composer.compose(tokensOf(text, this.#lines, maxDepth, fault), true, text.length)) {
      const [error] = document.errors;
      if (error && !dialect.ignoresErrors) {
        const { line } = this.#lines.linePos(error.pos[0]);
        throw fault(error.pos[0], describeYamlError(error, text.split('\n', line)[line - 1] ?? ''));
      }
      if (isBlank(document.contents)) continue;
      if (dialect.onlyOne && this.documents.length > 0) throw this.refusal(document.contents, dialect.onlyOne);
      if (!dialect.ignoresErrors) this.#aliases.resolveIn(document.contents);
      if (dialect.refusesRepeatedKeys) this.#refuseRepeatedKeys(document);
      if (dialect.refusesStrayTags) this.#refuseStrayTags(document);
      this.documents.push(document);
    }
  }

  /** The first document's top node. */
  get contents(): unknown {
    return this.documents[0]?.contents ?? null;
  }

  /** As plain maps, lists and values. Null if there is no document. */
  data(document = this.documents[0]): unknown {
    try {
      return document ? document.toJS({ maxAliasCount: -1 }) : null;
    } catch (error) {
      throw this.refusal(document?.contents, notYaml(messageOf(error)));
    }
  }

  /** The node itself, unless it is an alias. */
  resolved(node: unknown): unknown {
    return isAlias(node) ? this.#aliases.targets.get(node) : node;
  }

  placeOf(node: unknown): Place {
    return this.#lines.linePos((isNode(node) && node.range?.[0]) || 0);
  }

  refusal(node: unknown, why: string): Error {
    return this.#refuse(why, this.placeOf(node));
  }

  #refuseRepeatedKeys(document: Document): void {
    visit(document, {
      Map: (_, { items }) => {
        const seen = new Set<unknown>();
        for (const key of items.map((pair) => pair.key).filter(isScalar)) {
          if (seen.has(key.value)) throw this.refusal(key, notYaml('Map keys must be unique'));
          seen.add(key.value);
        }
      },
    });
  }

  #refuseStrayTags(document: Document): void {
    visit(document, {
      Scalar: (_, node) => {
        if (isStrayTag(node.tag)) throw this.refusal(node, TAG_ADVICE);
      },
    });
  }
}

/** The documents of a file that comes with Slipway or a provider. */
export function manifestsIn(text: string): unknown[] {
  const file = new YamlFile(
    text,
    { scalars: 'typed', merge: true },
    (why, { line }) => new Error(`Line ${line}: ${why}`),
  );
  return file.documents.map((document) => file.data(document));
}
