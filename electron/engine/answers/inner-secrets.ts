// Credentials often come as a document, such as clouds.yaml, and a program then logs only the password in it.
import { isScalar, visit } from 'yaml';
import { YamlFile } from '../../../shared/node/yaml/read.ts';

const SECRET_KEY = /(password|passwd|passphrase|secret|token|(access|api|private|secret)[_-]?key)$/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]+)-----END/g;

function decoded(text: string): string | undefined {
  if (!/^[A-Za-z\d+/\s]{16,}={0,2}$/.test(text.trimEnd())) return undefined;
  const plain = Buffer.from(text, 'base64').toString();
  return /[^\P{Cc}\s]|\uFFFD/u.test(plain) ? undefined : plain;
}

/** JSON is YAML too. */
function inYaml(text: string): string[] {
  const found: string[] = [];
  try {
    for (const document of new YamlFile(text, { scalars: [], ignoresErrors: true }, (why) => new Error(why)).documents)
      visit(document, {
        Pair(_, { key, value }) {
          if (isScalar(key) && isScalar(value) && SECRET_KEY.test(String(key.value))) found.push(String(value.value));
        },
      });
  } catch {
    // A secret past the reader's limits is still hidden as a whole.
  }
  return found;
}

function inIni(text: string): string[] {
  return text.split('\n').flatMap((line) => {
    const [, key = '', value = ''] = /^([\w-]+)\s*=(.*)$/.exec(line.trim()) ?? [];
    return SECRET_KEY.test(key) ? [value.trim().replace(/^(["'])(.*)\1$/, '$2')] : [];
  });
}

/** The password-like values and private keys in a JSON, YAML, ini or PEM document, plain or base64. */
export function innerSecrets(document: string): string[] {
  const text = decoded(document) ?? document;
  const keys = [...text.matchAll(PRIVATE_KEY)].map(([, body = '']) => body.trim());
  return [...inYaml(text), ...inIni(text), ...keys];
}

/** A secret, what it decodes to, and the secrets inside it. */
export function unfolded(secret: string): string[] {
  return [secret, secret.trim(), decoded(secret)?.trim() ?? '', ...innerSecrets(secret)];
}
