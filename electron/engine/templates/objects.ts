import { type DataObject, type Manifest, textIn } from '../../../shared/node/kube/objects.ts';
import { fill, type Filled } from './fill.ts';
import { badTemplate } from './syntax.ts';

const MAX_OBJECTS = 1000;

/** The documents as Kubernetes objects, with any List opened. */
export function objectsOf({ documents }: Pick<Filled, 'documents'>): Manifest[] {
  const objects = documents.flatMap(({ data, line }) => {
    const { kind, items } = data as Partial<Manifest>;
    return (kind === 'List' && Array.isArray(items) ? (items as unknown[]) : [data]).map((one) => asObject(one, line));
  });
  if (objects.length > MAX_OBJECTS) throw badTemplate(`It holds over ${MAX_OBJECTS} objects, which is the limit.`);
  return objects;
}

/** The objects in YAML that has no variables. */
export function parseObjects(text: string): Manifest[] {
  return objectsOf(fill([text], () => true));
}

function asObject(data: unknown, line: number): Manifest {
  const { apiVersion, kind, metadata } = (data ?? {}) as Partial<Manifest>;
  const lacking = Object.entries({ apiVersion, kind, 'metadata.name': metadata?.name })
    .filter(([, value]) => typeof value !== 'string' || value === '')
    .map(([field]) => field);
  if (lacking.length === 0) return data as Manifest;
  throw badTemplate(`What starts at line ${line} is not a Kubernetes object: it has no ${lacking.join(', ')}.`);
}

function stepInto(value: object, step: string): unknown {
  if (!Array.isArray(value) || /^\d+$/.test(step)) return (value as Record<string, unknown>)[step];
  // Some lists are addressed by name: `variables[region]`, `extraArgs[name="v"]`.
  const name = /^name="([^"]*)"/.exec(step)?.[1] ?? step;
  return (value as ({ name?: unknown } | null)[]).find((item) => item?.name === name);
}

/** What is at `path`, or at the first text or number on the way there. */
export function valueAt(object: unknown, path: readonly string[]): unknown {
  return path.reduce((value, step) => (typeof value === 'object' && value ? stepInto(value, step) : value), object);
}

/** What a ConfigMap or a Secret holds, by key, with a Secret's `data` decoded. */
export function textsIn(
  holder: (DataObject & { stringData?: Record<string, string> }) | undefined,
): Record<string, string> {
  const decoded = Object.keys(holder?.data ?? {}).map((key) => [key, textIn(holder, key)] as const);
  return Object.fromEntries(
    [...decoded, ...Object.entries(holder?.stringData ?? {})].map(([key, text]) => [key, text ?? '']),
  );
}
