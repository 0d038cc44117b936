// What one YAML file may cost. A size limit alone is not enough: each bracket or alias takes hundreds of bytes to read.
import {
  type Alias,
  CST,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  type LineCounter,
  type Node,
  Parser,
} from 'yaml';

export const MAX_DEPTH = 100;
const MAX_DOCUMENTS = 5000;
/** A token is a value, a mark, a run of spaces or a line's end. */
const MAX_DOCUMENT_TOKENS = 500_000;
const MAX_FILE_TOKENS = 4_000_000;
/** The library looks each alias up among all the others. */
const MAX_REFERENCES = 10_000;
/** What aliases may add, in characters. A value counts as `VALUE_SIZE` more than its text. */
const MAX_REPEATED_SIZE = 8 * 1024 * 1024;
const VALUE_SIZE = 16;

/** Makes the error for a fault at an offset. */
export type FaultAt = (offset: number, why: string) => Error;

const tooDeep = (limit: number): string => `It nests more than ${limit} deep, which is the limit.`;
const over = (limit: number, what: string): string =>
  `It has over ${limit.toLocaleString('en')} ${what}, which is the limit.`;

/** Stops at a limit, where the library would first read all of a file that is nothing but brackets. */
export function* tokensOf(text: string, lines: LineCounter, maxDepth: number, fault: FaultAt): Generator<CST.Token> {
  let [tokens, documentStart, documents] = [0, 0, 0];
  function count(): void {
    if (++tokens > MAX_FILE_TOKENS) throw fault(parser.offset, over(MAX_FILE_TOKENS, 'words, marks and lines'));
    if (tokens - documentStart > MAX_DOCUMENT_TOKENS)
      throw fault(parser.offset, over(MAX_DOCUMENT_TOKENS, 'words, marks and lines in one document'));
  }
  const parser: Parser = new Parser((offset) => {
    lines.addNewLine(offset);
    count();
  });
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme !== CST.SCALAR && lexeme !== '\n') count();
    for (const token of parser.next(lexeme)) {
      if (token.type === 'document') {
        documentStart = tokens;
        if (++documents > MAX_DOCUMENTS) throw fault(parser.offset, over(MAX_DOCUMENTS, 'documents'));
      }
      yield token;
      if (token.type === 'error') return;
    }
    // The stack also holds the document and the value being read.
    if (parser.stack.length > maxDepth + 2) throw fault(parser.offset, tooDeep(maxDepth));
  }
  yield* parser.end();
}

/** The size of a node, with its aliases written out. */
interface Extent {
  depth: number;
  size: number;
  aliases: number;
}

/** Finds what each alias of one file stands for, and refuses those that would make too much of it. */
export class Aliases {
  readonly targets = new Map<Alias, Node>();
  readonly #maxDepth: number;
  readonly #fault: FaultAt;
  #anchors = new Map<string, { node: Node; extent?: Extent }>();
  #references = 0;
  #repeatedSize = 0;

  constructor(maxDepth: number, fault: FaultAt) {
    this.#maxDepth = maxDepth;
    this.#fault = fault;
  }

  resolveIn(contents: Node | null): void {
    this.#anchors = new Map();
    this.#measure(contents);
  }

  #measure(node: unknown): Extent {
    const extent = { depth: 0, size: VALUE_SIZE, aliases: 0 };
    if (!isNode(node)) return extent;
    if (isAlias(node)) return this.#follow(node);
    const anchor: { node: Node; extent?: Extent } = { node };
    if (node.anchor) {
      this.#anchors.set(node.anchor, anchor);
      this.#spend(node, 1, 0);
    }
    if (isScalar(node)) extent.size += node.source?.length ?? 0;
    if (isCollection(node)) {
      for (const child of node.items.flatMap((item) => (isPair(item) ? [item.key, item.value] : [item]))) {
        const { depth, size, aliases } = this.#measure(child);
        extent.depth = Math.max(extent.depth, depth);
        extent.size += size;
        extent.aliases += aliases;
      }
      if (++extent.depth > this.#maxDepth) throw this.#refusal(node, tooDeep(this.#maxDepth));
    }
    anchor.extent = extent;
    return extent;
  }

  #follow(alias: Alias): Extent {
    const anchor = this.#anchors.get(alias.source);
    if (!anchor)
      throw this.#refusal(alias, 'There is no anchor for this alias. Put the value in quotes if it is text.');
    if (!anchor.extent) throw this.#refusal(alias, 'Its aliases make a loop.');
    this.targets.set(alias, anchor.node);
    const extent = { ...anchor.extent, aliases: anchor.extent.aliases + 1 };
    this.#spend(alias, extent.aliases, extent.size);
    return extent;
  }

  #spend(node: Node, references: number, size: number): void {
    this.#references += references;
    this.#repeatedSize += size;
    if (this.#references > MAX_REFERENCES)
      throw this.#refusal(node, over(MAX_REFERENCES, 'uses of anchors and aliases'));
    if (this.#repeatedSize > MAX_REPEATED_SIZE)
      throw this.#refusal(node, `Its aliases repeat over ${MAX_REPEATED_SIZE / 2 ** 20} MiB, which is the limit.`);
  }

  #refusal(node: Node, why: string): Error {
    return this.#fault(node.range?.[0] ?? 0, why);
  }
}
