// YAML as Kubernetes' Go programs read it, which is neither 1.1 nor 1.2: `yes` and `0123` are not text, `1:30` is.
import { Composer, type CST, type Document, Lexer, type LineCounter, Parser, type ScalarTag } from 'yaml';
import { messageOf } from '../../shared/errors.ts';
import { badTemplate, unlessInvalid } from './syntax.ts';

const MAX_DEPTH = 100;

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

/** Stops at the limit, since the library would first read all of a file that is nothing but brackets. */
function* tokensOf(text: string, lines?: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines?.addNewLine);
  lines?.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH + 2)
      throw badTemplate(`It nests more than ${MAX_DEPTH} deep, which is the limit.`);
  }
  yield* parser.end();
}

/** Their `errors` are the caller's to look at. */
export function parseKubeYaml(text: string, lines?: LineCounter): Document.Parsed[] {
  const options = {
    schema: 'failsafe',
    customTags: PLAIN,
    merge: true,
    uniqueKeys: false,
    logLevel: 'silent',
  } as const;
  return [...new Composer(options).compose(tokensOf(text, lines))];
}

export function refuseErrors(documents: readonly Document.Parsed[], lines: LineCounter): void {
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw badTemplate(`Line ${lines.linePos(error.pos[0]).line} is not valid YAML: ${error.message}.`);
}

export function plainData(document: Document.Parsed): unknown {
  try {
    // An alias may make a loop, which JSON refuses.
    return JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: 1000 }) ?? null));
  } catch (error) {
    throw badTemplate(`Its anchors and aliases cannot be resolved: ${messageOf(error).split('\n')[0]}.`);
  }
}

export function validYaml(text: string): Document.Parsed[] {
  const documents = unlessInvalid(() => parseKubeYaml(text)) ?? [];
  return documents.every(({ errors }) => errors.length === 0) ? documents : [];
}

export function readAlone(text: string): unknown {
  const [document, ...more] = validYaml(text);
  return document && more.length === 0 ? unlessInvalid(() => plainData(document)) : undefined;
}
