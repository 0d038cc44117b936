// clusterctl substitutes variables in a template's text, so a value can change the YAML around it. Slipway parses the
// YAML first, with a marker in place of each substitution, and then puts the values into the parsed scalars. The result
// is clusterctl's wherever clusterctl would have kept the value intact.
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Document, isCollection, isPair, isSeq, type Node, type Pair, type Scalar, visit } from 'yaml';
import type { YamlFile } from '../../../shared/node/yaml/read.ts';
import { embeddingProblem, languageOf } from './embedded-text.ts';
import type { Substitution } from './evaluate.ts';
import { parseKubeYaml, plainData, plainValue, readAlone, validYaml } from './kube-yaml.ts';
import { unlessInvalid } from './syntax.ts';

const MAX_EMBEDDING = 5;
const TEXT_ONLY = new Set(['data', 'stringData', 'labels', 'annotations', 'matchLabels']);
const NAMES = /^(?:name|namespace|clusterName)$/;

export interface Filled {
  /** The documents that are not empty, each with the line that it starts on. */
  documents: { data: unknown; line: number }[];
  /** The substitutions whose values would not reach the object unchanged. */
  refused: Substitution[];
  /** The variables that land in a Secret's data and nowhere else. */
  onlyInSecrets: Set<string>;
}

/** A scalar that holds a marker. */
interface MarkedScalar {
  node: Scalar<string>;
  /** The keys above the scalar, outermost first. */
  keys: string[];
  isKey: boolean;
  inFlow: boolean;
  /** The items of the flow sequence, `[a, b]`, that the scalar is in. */
  list: unknown[] | undefined;
}

/** `isText` tells which variables are never a number, a boolean or a list. */
export function fill(pieces: readonly (string | Substitution)[], isText: (variable: string) => boolean): Filled {
  return new Filler(pieces, isText).fill();
}

class Filler {
  readonly #markerPrefix = `x${randomBytes(6).toString('hex')}`;
  readonly #markers = new RegExp(`${this.#markerPrefix}n(\\d+)x`, 'g');
  readonly #substitutions: Substitution[] = [];
  readonly #refused: Substitution[] = [];
  readonly #text: string;
  readonly #isText: (variable: string) => boolean;

  constructor(pieces: readonly (string | Substitution)[], isText: (variable: string) => boolean) {
    this.#isText = isText;
    const marker = (substitution: Substitution): string =>
      `${this.#markerPrefix}n${this.#substitutions.push(substitution) - 1}x`;
    const text = pieces.map((piece) => (typeof piece === 'string' ? piece : marker(piece))).join('');
    this.#text = text.endsWith('\n') ? text : `${text}\n`;
    this.#refused.push(...this.#substitutions.filter(({ problem }) => problem));
  }

  fill(): Filled {
    const file = this.#parse();
    const inSecrets = new Set<string>();
    const elsewhere = new Set<string>();
    for (const document of file.documents) {
      for (const scalar of this.#markedScalarsIn(document)) {
        const secret = document.get('kind') === 'Secret' && /^(?:data|stringData)$/.test(scalar.keys[0] ?? '');
        for (const { variable } of this.#substitutionsIn(scalar.node.value))
          (secret ? inSecrets : elsewhere).add(variable);
        this.#fillScalar(scalar, document);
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
      parseKubeYaml(this.#text.replaceAll(ownLine, (line) => this.#substitute(line)))
    );
  }

  #markedScalarsIn(document: Document.Parsed): MarkedScalar[] {
    const scalars: MarkedScalar[] = [];
    visit(document, {
      Scalar: (key, node, path) => {
        if (typeof node.value !== 'string' || !node.value.includes(this.#markerPrefix)) return;
        const parent = path.at(-1);
        scalars.push({
          node: node as Scalar<string>,
          keys: path.filter((step): step is Pair => isPair(step)).map((pair) => String(pair.key)),
          isKey: key === 'key',
          inFlow: path.some((step) => isCollection(step) && step.flow),
          list: isSeq(parent) && parent.flow ? parent.items : undefined,
        });
      },
    });
    return scalars;
  }

  #fillScalar(scalar: MarkedScalar, document: Document.Parsed): void {
    const { node, list } = scalar;
    if (node.type?.startsWith('BLOCK')) this.#refuseIndented(node);
    const typed = this.#typedValues(scalar);
    if (!typed) node.value = this.#stringValue(scalar, 0);
    else if (list) list.splice(list.indexOf(node), 1, ...typed.map((value): Node => document.createNode(value)));
    else (node as Scalar).value = typed[0];
  }

  /** A user may have indented a value's later lines for clusterctl's block scalar. Slipway would keep that indent. */
  #refuseIndented({ range, value }: Scalar<string>): void {
    const indent = /\n( +)\S/.exec(this.#text.slice(range?.[0], range?.[1]))?.[1];
    for (const substitution of this.#substitutionsIn(value)) {
      const later = substitution.text.split('\n').slice(1).filter(Boolean);
      if (!indent || later.length === 0 || !later.every((line) => line.startsWith(indent))) continue;
      this.#refused.push({
        ...substitution,
        problem: "needs no indent on the value's lines, and clusterctl would drop it",
      });
    }
  }

  /** The values of an unquoted scalar that is no string: a number or boolean in its usual spelling, a list, a map. */
  #typedValues({ node, keys, isKey, list }: MarkedScalar): unknown[] | undefined {
    if (node.type !== 'PLAIN' || node.tag || isKey) return undefined;
    if (TEXT_ONLY.has(keys.at(-2) ?? '') || NAMES.test(keys.at(-1) ?? '')) return undefined;
    if (this.#substitutionsIn(node.value).some(({ variable }) => this.#isText(variable))) return undefined;
    const text = this.#substitute(node.value);
    const value = plainValue(text);
    if (typeof value !== 'string') return value !== null && String(value) === text ? [value] : undefined;
    const several = list && text.includes(',');
    if (!several && !/^(?:\[.*\]|\{(?!\{).*\})$/s.test(text)) return undefined;
    const read = readAlone(`[${text}]`);
    return Array.isArray(read) && (several || read.length === 1) ? read : undefined;
  }

  /** The scalar as a string with its values in. If the string is itself YAML or JSON, each is quoted for that. */
  #stringValue({ node, keys, isKey }: MarkedScalar, depth: number): string {
    const text = node.value;
    const [only] = this.#substitutionsIn(text);
    if (only && this.#substitute(text).trim() === only.text.trim()) {
      if (node.type === 'PLAIN' && /^(?:".*"|'.*')$/s.test(only.text) && !this.#isText(only.variable)) {
        // As with clusterctl, this is how to say that a number is text.
        if (/^["'](?:[\d.]+|true|false)["']$/.test(only.text)) return only.text.slice(1, -1);
        const problem = 'has no quotes of its own, so clusterctl would drop those round the value';
        this.#refused.push({ ...only, problem });
      }
      return this.#substitute(text);
    }
    const language = isKey ? undefined : languageOf(text, keys);
    if (!language) return this.#substitute(text);
    const mayBeYaml = language === 'file' || (language === 'line' && /^\s*[[{]/.test(text));
    const inner = mayBeYaml && depth < MAX_EMBEDDING ? validYaml(text) : [];
    if (inner.some(({ contents }) => isCollection(contents))) return this.#fillEmbeddedYaml(text, inner, depth + 1);
    for (const line of text.split('\n')) {
      for (const { 0: marker, index } of line.trim().matchAll(this.#markers)) {
        const [substitution] = this.#substitutionsIn(marker);
        const problem =
          substitution &&
          line.trim() !== marker &&
          embeddingProblem(substitution.text, line.trim().slice(0, index), language);
        if (problem) this.#refused.push({ ...substitution, problem });
      }
    }
    return this.#substitute(text);
  }

  /** Fills YAML that is inside a string, and requotes only the scalars that plain substitution would corrupt. */
  #fillEmbeddedYaml(text: string, documents: Document.Parsed[], depth: number): string {
    // What lies between the scalars can hold a marker only in a comment, which a line break would end.
    const between = (part: string): string =>
      part.replaceAll(this.#markers, (one) => this.#substitute(one).replaceAll('\n', ' '));
    let result = '';
    let at = 0;
    for (const scalar of documents.flatMap((document) => this.#markedScalarsIn(document))) {
      const [start, end] = scalar.node.range ?? [at, at];
      result += between(text.slice(at, start)) + this.#fillEmbeddedScalar(scalar, text.slice(start, end), depth);
      at = end;
    }
    return result + between(text.slice(at));
  }

  #fillEmbeddedScalar(scalar: MarkedScalar, source: string, depth: number): string {
    const substituted = this.#substitute(source);
    if (this.#typedValues(scalar)) return substituted;
    const wanted = this.#stringValue(scalar, depth);
    const isPrintable = this.#substitutionsIn(source).every(({ text }) => !/^\s|\p{Cc}/u.test(text));
    const isKept = scalar.node.type?.startsWith('BLOCK')
      ? wanted === this.#substitute(scalar.node.value)
      : isDeepStrictEqual(readAlone(scalar.inFlow ? `{k: ${substituted}}` : `k: ${substituted}`), { k: wanted });
    return isPrintable && isKept ? substituted : JSON.stringify(wanted) + (source.endsWith('\n') ? '\n' : '');
  }

  #substitutionsIn(text: string): Substitution[] {
    return [...text.matchAll(this.#markers)].flatMap(([, index]) => this.#substitutions[Number(index)] ?? []);
  }

  /** Plain substitution in the text, as clusterctl does it. */
  #substitute(text: string): string {
    return text.replaceAll(this.#markers, (_, index: string) => this.#substitutions[Number(index)]?.text ?? '');
  }
}
