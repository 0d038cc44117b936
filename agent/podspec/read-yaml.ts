import { isMap, isPair, isScalar, LineCounter, parseDocument, type Scalar, visit } from 'yaml';
import { InputError, messageOf } from '../../shared/errors.ts';
import { type Fields, isFields } from '../../shared/maps.ts';
import { repeatedKeyIn } from '../common/repeated-key.ts';
import { invalidSpec } from './problems.ts';

const MAX_SPEC_BYTES = 768 * 1024;
const MAX_SPEC_DEPTH = 64;
const MAX_ALIASES = 1000;

/** Places where a scalar is text as written, so that `1.10` does not become `1.1`. */
const TEXT_PLACES = [
  /^(initC|c)ontainers\/(envConfig|config)\/[^/]+$/,
  /^(initC|c)ontainers\/(command|args)$/,
  /^configmaps\//,
  /^kubernetesResources\/secrets\/stringData\//,
  /^(service|kubernetesResources\/\w+)\/(labels|annotations)\//,
];

function keepMeaning(scalar: Scalar, keys: string[]): void {
  const { source } = scalar;
  if (typeof scalar.value === 'string' || source === undefined) return;
  const place = keys.join('/');
  if (TEXT_PLACES.some((pattern) => pattern.test(place)) && (scalar.value !== null || !/(command|args)$/.test(place)))
    scalar.value = scalar.value === null ? '' : source;
  else if (/\/(mode|defaultMode)$/.test(place) && /^0[0-7]+$/.test(source)) scalar.value = parseInt(source, 8);
}

/** Python writes `None` for what a charm leaves unset. */
function withoutNulls(value: unknown, depth: number): unknown {
  if (depth > MAX_SPEC_DEPTH) throw invalidSpec(`it is nested more than ${MAX_SPEC_DEPTH} levels deep`);
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  if (!isFields(value)) return value;
  const set = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(set.map(([key, item]) => [key, withoutNulls(item, depth + 1)]));
}

/** `what` names the file in errors. An empty file is an empty map. */
export function readFields(text: string, what: string): Fields {
  if (Buffer.byteLength(text) > MAX_SPEC_BYTES) throw invalidSpec(`${what} is over ${MAX_SPEC_BYTES / 1024} KiB`);
  const lineCounter = new LineCounter();
  try {
    const document = parseDocument(text, {
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      lineCounter,
      logLevel: 'error',
    });
    const [error] = document.errors;
    if (error) {
      const why = error.code.toLowerCase().replaceAll('_', ' ');
      throw invalidSpec(`${what} is not YAML: ${why} on line ${lineCounter.linePos(error.pos[0]).line}`);
    }
    const repeated = repeatedKeyIn(document);
    if (repeated !== undefined)
      throw invalidSpec(`${what} is not YAML: duplicate key on line ${lineCounter.linePos(repeated).line}`);
    if (document.contents && !isMap(document.contents) && document.toJS() !== null)
      throw invalidSpec(`${what} must be a map`);
    visit(document, {
      Scalar: (role, scalar, parents) => {
        if (role === 'key') return;
        keepMeaning(
          scalar,
          parents.flatMap((node) => (isPair(node) && isScalar(node.key) ? [String(node.key.value)] : [])),
        );
      },
    });
    return withoutNulls(document.toJS({ maxAliasCount: MAX_ALIASES }) ?? {}, 0) as Fields;
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (error instanceof RangeError) throw invalidSpec(`${what} is nested more than ${MAX_SPEC_DEPTH} levels deep`);
    throw invalidSpec(`${what} is not YAML: ${messageOf(error)}`);
  }
}
