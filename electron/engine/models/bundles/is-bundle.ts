// Tells a bundle from a charm, by names alone.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';

const isFile = (path: string): Promise<boolean> =>
  stat(path).then(
    (stats) => stats.isFile(),
    () => false,
  );

export const isBundlePath = (path: string): boolean => /\.ya?ml$/i.test(path);

/** The file itself, or the one in a bundle's folder. */
export const bundleFile = (path: string): string => (isBundlePath(path) ? path : join(path, 'bundle.yaml'));

export async function isBundle(path: string): Promise<boolean> {
  if (isBundlePath(path)) return true;
  // A charm's source may hold a bundle for its own tests.
  const marks = ['metadata.yaml', 'src/charm.py', 'dispatch'].map((name) => isFile(join(path, name)));
  return (await isFile(bundleFile(path))) && !(await Promise.all(marks)).includes(true);
}
