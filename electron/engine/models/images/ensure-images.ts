import { InputError } from '../../../../shared/common/errors.ts';
import {
  AGENT_VERSION,
  LOCAL_REPOSITORY,
  pythonOfImage,
  PYTHONS,
} from '../../../../shared/common/models/agent-image.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { NODE } from '../../../../shared/node/kube/objects.ts';
import type { RegistryCredentials } from '../../../../shared/node/kube/pull-secret.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';
import { CPU } from '../../../../shared/node/os/index.ts';
import { agentImages, assembleBase, ownBuild } from './agent-images.ts';
import type { ImageContext } from '../../platforms/node-images.ts';
import { loadImages } from '../../clusters/load-images.ts';
import { pushImage } from './push-image.ts';

export interface ImageRequest {
  sideloadCluster?: string;
  /** Such as `registry.example.test:5000/team`. */
  repository?: string;
  credentials?: RegistryCredentials;
  version?: string;
  /** The cluster that a push is for. */
  kube?: Kube;
}

/**
 * Puts the agent and base images where a cluster finds them: in nodes that take them directly, and in any repository but
 * the local one. Slipway holds only its own version, so any other version must be there already.
 */
export async function ensureImages(request: ImageRequest, context: ImageContext): Promise<void> {
  const { sideloadCluster, repository = LOCAL_REPOSITORY, credentials, version = AGENT_VERSION } = request;
  const pushes = repository !== LOCAL_REPOSITORY;
  if (version !== AGENT_VERSION || (!sideloadCluster && !pushes)) return;
  if (pushes && request.kube) await refuseOtherCpu(request.kube, context.signal);
  const { agent, base } = await agentImages(repository, await ownBuild(), context.signal);
  if (pushes) {
    // Every base, since a later deploy has no login for the repository.
    for (const python of PYTHONS)
      await pushImage(await assembleBase(repository, python, context.signal), credentials, context);
    await pushImage(agent, credentials, context);
  }
  if (sideloadCluster) await loadImages(sideloadCluster, [base, agent], context);
}

/**
 * Gives nodes that take images directly those of `images` that are Slipway's base images. A repository has
 * had them all since the model was added.
 */
export async function supplyBaseImages(
  { sideloadCluster, repository = LOCAL_REPOSITORY }: Pick<ImageRequest, 'sideloadCluster' | 'repository'>,
  images: readonly string[],
  context: ImageContext,
): Promise<void> {
  const pythons = new Set(images.flatMap((image) => pythonOfImage(image, repository) ?? []));
  if (!sideloadCluster || pythons.size === 0) return;
  const bases = await Promise.all([...pythons].map((python) => assembleBase(repository, python, context.signal)));
  await loadImages(sideloadCluster, bases, context);
}

/** Empty if the user may not list nodes. */
export async function nodeArchitectures(kube: Kube, signal: AbortSignal): Promise<string[]> {
  const nodes = (await unlessForbidden(kube.list(NODE, undefined, signal)))?.items ?? [];
  return nodes.flatMap(({ metadata }) => metadata.labels?.['kubernetes.io/arch'] ?? []);
}

/** Slipway's images are for this computer's CPU. A push for other nodes would overwrite the images that work there. */
export async function refuseOtherCpu(kube: Kube, signal: AbortSignal): Promise<void> {
  const cpus = new Set(await nodeArchitectures(kube, signal));
  if (cpus.size === 0 || cpus.has(CPU.go)) return;
  const theirs = [...cpus].join(' or ');
  throw new InputError(
    'wrong-architecture',
    `The cluster's nodes are ${theirs}, but this computer makes images for ${CPU.go}.`,
    {
      remedy: `Add the model from a computer whose CPU is ${theirs}. If the repository already holds images from one, give --no-push.`,
    },
  );
}
