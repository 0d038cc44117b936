// clusterctl pastes values into the text, so a value can change the YAML around it. Here the YAML is read with a
// marker in each hole, and the values go in afterwards. Where pasting keeps a value whole, the result is the same.
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Document, isCollection, isPair, isSeq, type Node, type Pair, type Scalar, visit } from 'yaml';
import type { YamlFile } from '../../../shared/node/yaml/read.ts';
import { embeddingProblem, languageOf } from './embedded-text.ts';
import type { Hole } from './evaluate.ts';
import { parseKubeYaml, plainData, plainValue, readAlone, validYaml } from './kube-yaml.ts';
import { unlessInvalid } from './syntax.ts';

const MAX_EMBEDDING = 5;
const TEXT_ONLY = new Set(['data', 'stringData', 'labels', 'annotations', 'matchLabels']);
const NAMES = /^(?:name|namespace|clusterName)$/;

export interface Filled {
  /** Each with the line that it starts on. Empty ones are left out. */
  documents: { data: unknown; line: number }[];
  /** The holes whose values cannot arrive as they are. */
  refused: Hole[];
  /** The variables that land in a Secret's data and nowhere else. */
  onlyInSecrets: Set<string>;
}

/** A scalar that holds a marker. */
interface Spot {
  node: Scalar<string>;
  /** The keys above it, outermost first. */
  keys: string[];
  isKey: boolean;
  inFlow: boolean;
  list: unknown[] | undefined;
}

/** `isText` tells which variables are never a number, a boolean or a list. */
export function fill(pieces: readonly (string | Hole)[], isText: (variable: string) => boolean): Filled {
  return new Filler(pieces, isText).fill();
}

class Filler {
  readonly #mark = `x${randomBytes(6).toString('hex')}`;
  readonly #markers = new RegExp(`${this.#mark}n(\\d+)x`, 'g');
  readonly #holes: Hole[] = [];
  readonly #refused: Hole[] = [];
  readonly #text: string;
  readonly #isText: (variable: string) => boolean;

  constructor(pieces: readonly (string | Hole)[], isText: (variable: string) => boolean) {
    this.#isText = isText;
    const marker = (hole: Hole): string => `${this.#mark}n${this.#holes.push(hole) - 1}x`;
    const text = pieces.map((piece) => (typeof piece === 'string' ? piece : marker(piece))).join('');
    this.#text = text.endsWith('\n') ? text : `${text}\n`;
    this.#refused.push(...this.#holes.filter(({ problem }) => problem));
  }

  fill(): Filled {
    const file = this.#parse();
    const inSecrets = new Set<string>();
    const elsewhere = new Set<string>();
    for (const document of file.documents) {
      for (const spot of this.#spotsIn(document)) {
        const secret = document.get('kind') === 'Secret' && /^(?:data|stringData)$/.test(spot.keys[0] ?? '');
        for (const { variable } of this.#holesIn(spot.node.value)) (secret ? inSecrets : elsewhere).add(variable);
        this.#put(spot, document);
      }
    }
    return {
      documents: file.documents
        .map((document) => ({ data: plainData(file, document), line: file.placeOf(document.contents).line }))
        .filter(({ data }) => data !== null),
      refused: this.#refused,
      onlyInSecrets: new Set([...inSecrets].filter((variable) => !elsewhere.has(variable))),
    };
  }

  #parse(): YamlFile {
    // A variable with a line to itself may stand for whole lines of YAML.
    const ownLine = new RegExp(`^ *${this.#markers.source} *$`, 'gm');
    if (this.#text.search(ownLine) < 0) return parseKubeYaml(this.#text);
    return (
      unlessInvalid(() => parseKubeYaml(this.#text)) ??
      parseKubeYaml(this.#text.replaceAll(ownLine, (line) => this.#pasted(line)))
    );
  }

  #spotsIn(document: Document.Parsed): Spot[] {
    const spots: Spot[] = [];
    visit(document, {
      Scalar: (key, node, path) => {
        if (typeof node.value !== 'string' || !node.value.includes(this.#mark)) return;
        const parent = path.at(-1);
        spots.push({
          node: node as Scalar<string>,
          keys: path.filter((step): step is Pair => isPair(step)).map((pair) => String(pair.key)),
          isKey: key === 'key',
          inFlow: path.some((step) => isCollection(step) && step.flow),
          list: isSeq(parent) && parent.flow ? parent.items : undefined,
        });
      },
    });
    return spots;
  }

  #put(spot: Spot, document: Document.Parsed): void {
    const { node, list } = spot;
    if (node.type?.startsWith('BLOCK')) this.#refuseIndented(node);
    const typed = this.#typed(spot);
    if (!typed) node.value = this.#exact(spot, 0);
    else if (list) list.splice(list.indexOf(node), 1, ...typed.map((value): Node => document.createNode(value)));
    else (node as Scalar).value = typed[0];
  }

  /** Lines that were indented for clusterctl, which drops that indent, would here keep it. */
  #refuseIndented({ range, value }: Scalar<string>): void {
    const indent = /\n( +)\S/.exec(this.#text.slice(range?.[0], range?.[1]))?.[1];
    for (const hole of this.#holesIn(value)) {
      const later = hole.text.split('\n').slice(1).filter(Boolean);
      if (!indent || later.length === 0 || !later.every((line) => line.startsWith(indent))) continue;
      this.#refused.push({ ...hole, problem: "needs no indent on the value's lines, and clusterctl would drop it" });
    }
  }

  /** What an unquoted hole holds when that is not text: a number or boolean in its usual spelling, a list, a map. */
  #typed({ node, keys, isKey, list }: Spot): unknown[] | undefined {
    if (node.type !== 'PLAIN' || node.tag || isKey) return undefined;
    if (TEXT_ONLY.has(keys.at(-2) ?? '') || NAMES.test(keys.at(-1) ?? '')) return undefined;
    if (this.#holesIn(node.value).some(({ variable }) => this.#isText(variable))) return undefined;
    const text = this.#pasted(node.value);
    const value = plainValue(text);
    if (typeof value !== 'string') return value !== null && String(value) === text ? [value] : undefined;
    const several = list && text.includes(',');
    if (!several && !/^(?:\[.*\]|\{(?!\{).*\})$/s.test(text)) return undefined;
    const read = readAlone(`[${text}]`);
    return Array.isArray(read) && (several || read.length === 1) ? read : undefined;
  }

  /** The scalar's text with its values in, each quoted for any YAML or JSON that the text itself holds. */
  #exact({ node, keys, isKey }: Spot, depth: number): string {
    const text = node.value;
    const [only] = this.#holesIn(text);
    if (only && this.#pasted(text).trim() === only.text.trim()) {
      if (node.type === 'PLAIN' && /^(?:".*"|'.*')$/s.test(only.text) && !this.#isText(only.variable)) {
        // As with clusterctl, this is how to say that a number is text.
        if (/^["'](?:[\d.]+|true|false)["']$/.test(only.text)) return only.text.slice(1, -1);
        const problem = 'has no quotes of its own, so clusterctl would drop those round the value';
        this.#refused.push({ ...only, problem });
      }
      return this.#pasted(text);
    }
    const language = isKey ? undefined : languageOf(text, keys);
    if (!language) return this.#pasted(text);
    const mayBeYaml = language === 'file' || (language === 'line' && /^\s*[[{]/.test(text));
    const inner = mayBeYaml && depth < MAX_EMBEDDING ? validYaml(text) : [];
    if (inner.some(({ contents }) => isCollection(contents))) return this.#embeddedYaml(text, inner, depth + 1);
    for (const line of text.split('\n')) {
      for (const { 0: marker, index } of line.trim().matchAll(this.#markers)) {
        const [hole] = this.#holesIn(marker);
        const problem =
          hole && line.trim() !== marker && embeddingProblem(hole.text, line.trim().slice(0, index), language);
        if (problem) this.#refused.push({ ...hole, problem });
      }
    }
    return this.#pasted(text);
  }

  /** Rewrites only the scalars that pasting would spoil. */
  #embeddedYaml(text: string, documents: Document.Parsed[], depth: number): string {
    // What lies between the scalars can hold a marker only in a comment, which a line break would end.
    const between = (part: string): string =>
      part.replaceAll(this.#markers, (one) => this.#pasted(one).replaceAll('\n', ' '));
    let result = '';
    let at = 0;
    for (const spot of documents.flatMap((document) => this.#spotsIn(document))) {
      const [start, end] = spot.node.range ?? [at, at];
      result += between(text.slice(at, start)) + this.#rewritten(spot, text.slice(start, end), depth);
      at = end;
    }
    return result + between(text.slice(at));
  }

  #rewritten(spot: Spot, source: string, depth: number): string {
    const pasted = this.#pasted(source);
    if (this.#typed(spot)) return pasted;
    const wanted = this.#exact(spot, depth);
    const isPrintable = this.#holesIn(source).every(({ text }) => !/^\s|\p{Cc}/u.test(text));
    const isKept = spot.node.type?.startsWith('BLOCK')
      ? wanted === this.#pasted(spot.node.value)
      : isDeepStrictEqual(readAlone(spot.inFlow ? `{k: ${pasted}}` : `k: ${pasted}`), { k: wanted });
    return isPrintable && isKept ? pasted : JSON.stringify(wanted) + (source.endsWith('\n') ? '\n' : '');
  }

  #holesIn(text: string): Hole[] {
    return [...text.matchAll(this.#markers)].flatMap(([, index]) => this.#holes[Number(index)] ?? []);
  }

  #pasted(text: string): string {
    return text.replaceAll(this.#markers, (_, index: string) => this.#holes[Number(index)]?.text ?? '');
  }
}
