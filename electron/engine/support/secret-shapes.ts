// Masks what looks like a secret, for text in which we do not know the secrets. Every repeat is bounded or anchored,
// so that the time stays linear on any log.
import { MASK } from '../../../shared/common/masking.ts';

const SECRET_WORD = String.raw`(?:pass(?:word|wd|phrase)|secret|token|credentials?|(?:access|api|private|secret|client)[_-]?key(?:[_-]data)?)`;
/** In quotes, in the escaped quotes of JSON inside JSON, or bare. */
const VALUE = String.raw`(?:"(?:[^"\\\n]|\\.){0,4096}"|\\"[^\n]{0,4096}?\\"|'[^'\n]{0,4096}'|\S+)`;

/** The first group is kept, and the rest of the match is masked. */
const SHAPES = [
  /(-----BEGIN [A-Z ]{0,40}PRIVATE KEY-----)(?:[^]{0,16384}?(?=-----END [A-Z ]{0,40}PRIVATE KEY-----)|[^\n]*)/g,
  /(:\/\/[^\s/:@]{0,256}:)[^\s/]{1,1024}(?=@)/g,
  /((?:authorization|cookie)\\?["']?\s{0,4}[:=]\s{0,4})[^\n]+/gi,
  /(\bBearer )[\w.~+/=-]{16,}/g,
  new RegExp(String.raw`(${SECRET_WORD}\\?["']?[ \t]{0,4}[:=][ \t]{0,4})${VALUE}`, 'gi'),
  new RegExp(String.raw`(--[\w-]{0,40}${SECRET_WORD} )(?!-)${VALUE}`, 'gi'),
  // A JSON web token, an AWS key's id and a kubeadm token.
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /()\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /(\b[a-z\d]{6}\.)(?=[a-z]{0,15}\d)[a-z\d]{16}\b/g,
];

const LONG_BASE64 = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{60,}={0,2}/g;

/** Digests and paths are long runs too, but have few capitals. */
function looksRandom(run: string): boolean {
  return run.replaceAll(/[^A-Z]/g, '').length > run.length / 5;
}

export function maskSecretShapes(text: string): string {
  const masked = SHAPES.reduce((sofar, shape) => sofar.replaceAll(shape, `$1${MASK}`), text);
  return masked.replaceAll(LONG_BASE64, (run) => (looksRandom(run) ? MASK : run));
}
