import { isMap, isPair, isScalar, type Scalar, visit } from 'yaml';
import { type Fields, isFields } from '../../shared/common/maps.ts';
import { type Dialect, ONE_DOCUMENT, YamlFile } from '../../shared/node/yaml/read.ts';
import { invalidSpec } from './problems.ts';

const MAX_SPEC_BYTES = 768 * 1024;
const DIALECT: Dialect = {
  scalars: 'typed',
  merge: true,
  refusesRepeatedKeys: true,
  onlyOne: ONE_DOCUMENT,
  maxDepth: 64,
};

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
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isFields(value)) return value;
  const set = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(set.map(([key, item]) => [key, withoutNulls(item)]));
}

/** `what` names the file in errors. An empty file is an empty map. */
export function readFields(text: string, what: string): Fields {
  if (Buffer.byteLength(text) > MAX_SPEC_BYTES) throw invalidSpec(`${what} is over ${MAX_SPEC_BYTES / 1024} KiB`);
  const file = new YamlFile(text, DIALECT, (why, { line }) =>
    invalidSpec(`line ${line} of ${what}: ${why.replace(/\.$/, '')}`),
  );
  if (file.contents && !isMap(file.contents)) throw invalidSpec(`${what} must be a map`);
  visit(file.documents[0] ?? null, {
    Scalar: (role, scalar, parents) => {
      if (role === 'key') return;
      keepMeaning(
        scalar,
        parents.flatMap((node) => (isPair(node) && isScalar(node.key) ? [String(node.key.value)] : [])),
      );
    },
  });
  return withoutNulls(file.data() ?? {}) as Fields;
}
