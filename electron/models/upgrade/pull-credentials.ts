import { reference, SECRET, textIn } from '../../kube/objects.ts';
import type { RegistryCredentials } from '../images/registry.ts';
import type { Model } from '../open-model.ts';

/** The login that the model pulls from this repository's registry with. */
export async function pullCredentials(
  { kube, name, images }: Model,
  repository: string,
  signal: AbortSignal,
): Promise<RegistryCredentials | undefined> {
  if (!images.pullSecret) return undefined;
  const text = textIn(await kube.find(reference(SECRET, images.pullSecret, name), signal), '.dockerconfigjson');
  try {
    const { auths } = JSON.parse(text ?? '') as { auths: Record<string, RegistryCredentials> };
    return auths[repository.replace(/\/.*/, '')];
  } catch {
    return undefined; // a parser's message would quote the password
  }
}
