import { agentImage } from '../../../../shared/common/models/agent-image.ts';
import { reference, SECRET } from '../../../../shared/node/kube/objects.ts';
import { loginFor, type RegistryCredentials } from '../../../../shared/node/kube/pull-secret.ts';
import type { Model } from '../open-model.ts';

/** The login that the model pulls from this repository's registry with. */
export async function pullCredentials(
  { kube, name, images }: Model,
  repository: string,
  signal: AbortSignal,
): Promise<RegistryCredentials | undefined> {
  if (!images.pullSecret) return undefined;
  return loginFor(agentImage(repository), await kube.find(reference(SECRET, images.pullSecret, name), signal));
}
