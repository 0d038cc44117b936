import type { Manifest } from '../../../shared/node/kube/objects.ts';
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
