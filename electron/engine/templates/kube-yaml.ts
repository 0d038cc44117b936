// YAML as Kubernetes' Go programs read it, which is neither 1.1 nor 1.2: `yes` and `0123` are not text, `1:30` is.
import type { Document, ScalarTag } from 'yaml';
import { YamlFile } from '../../../shared/node/yaml/read.ts';
import { badTemplate, unlessInvalid } from './syntax.ts';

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

export function parseKubeYaml(text: string): YamlFile {
  return new YamlFile(text, { scalars: PLAIN, merge: true }, (why, { line }) => badTemplate(`Line ${line}: ${why}`));
}

/** A copy in which no two places share what an alias gave them. */
export function plainData(file: YamlFile, document?: Document.Parsed): unknown {
  return JSON.parse(JSON.stringify(file.data(document) ?? null));
}

export function validYaml(text: string): Document.Parsed[] {
  return unlessInvalid(() => parseKubeYaml(text))?.documents ?? [];
}

export function readAlone(text: string): unknown {
  return unlessInvalid(() => {
    const file = parseKubeYaml(text);
    return file.documents.length > 1 ? undefined : plainData(file);
  });
}
