import { InputError } from '../../../../shared/common/errors.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { NODE } from '../../../../shared/node/kube/objects.ts';
import { CPU } from '../../../../shared/node/os/index.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';

/** Slipway's images are for this computer's CPU. Pushed for other nodes, they would replace the ones that work there. */
export async function refuseOtherCpu(kube: Kube, signal: AbortSignal): Promise<void> {
  const nodes = (await unlessForbidden(kube.list(NODE, undefined, signal)))?.items ?? [];
  const cpus = new Set(nodes.flatMap(({ metadata }) => metadata.labels?.['kubernetes.io/arch'] ?? []));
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
