// YAML as Kubernetes' Go programs read it, which is neither 1.1 nor 1.2: `yes` and `0123` are not text, `1:30` is.
import { type Document, isScalar, type LineCounter, parseAllDocuments, type ScalarTag, visit } from 'yaml';
import { messageOf } from '../../shared/errors.ts';
import { badTemplate } from './syntax.ts';

export const MAX_DEPTH = 100;

const INTEGER = /^[+-]?(?:0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
const FLOAT = /^[+-]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[+-]?\d+)?$/i;

/** What an unquoted scalar means. */
export function plainValue(text: string): string | number | boolean | null {
  if (/^(?:~|null|Null|NULL|)$/.test(text)) return null;
  if (/^(?:y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/.test(text)) return true;
  if (/^(?:n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/.test(text)) return false;
  const digits = /^[\d+-]/.test(text) ? text.replaceAll('_', '') : text;
  if (INTEGER.test(digits)) {
    const size = Number(digits.replace(/^[+-]/, '').replace(/^0(?=\d)/, '0o'));
    return digits.startsWith('-') ? 0 - size : size;
  }
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}

const PLAIN: ScalarTag[] = [
  { tag: 'tag:yaml.org,2002:null', default: true, test: /^(?!<<$)/, resolve: plainValue },
  ...['bool', 'int', 'float'].map((name) => ({ tag: `tag:yaml.org,2002:${name}`, resolve: plainValue })),
  { tag: 'tag:yaml.org,2002:binary', resolve: (text) => Buffer.from(text, 'base64').toString() },
];

/** Their `errors` are the caller's to look at. */
export function parseKubeYaml(text: string, lineCounter?: LineCounter): Document.Parsed[] {
  const options = { schema: 'failsafe', customTags: PLAIN, merge: true, uniqueKeys: false, prettyErrors: false };
  return [...parseAllDocuments(text, { ...options, lineCounter, logLevel: 'silent' })];
}

export function refuseErrors(documents: readonly Document.Parsed[], lines: LineCounter): void {
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw badTemplate(`Line ${lines.linePos(error.pos[0]).line} is not valid YAML: ${error.message}.`);
}

export function plainData(document: Document.Parsed): unknown {
  visit(document, (_, node, path) => {
    // A map and its pair are both on the path.
    if (path.length > 2 * MAX_DEPTH) throw badTemplate(`It nests more than ${MAX_DEPTH} deep, which is the limit.`);
    return isScalar(node) ? visit.SKIP : undefined;
  });
  try {
    // An alias may make a loop, which JSON refuses.
    return JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: 1000 }) ?? null));
  } catch (error) {
    throw badTemplate(`Its anchors and aliases cannot be resolved: ${messageOf(error).split('\n')[0]}.`);
  }
}
