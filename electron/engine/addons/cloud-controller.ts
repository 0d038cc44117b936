import type { Answers } from '../../../shared/common/answers.ts';
import { type Kind, type Manifest, reference } from '../../../shared/node/kube/objects.ts';
import type { Addon } from './addon.ts';
import { withImageVersion } from './upstream.ts';

interface CloudController extends Pick<Addon, 'title' | 'version' | 'objects'> {
  /** In kube-system. */
  workload: [Kind, string];
  /** A part of the name of each image that has the add-on's version as its tag. */
  image: string;
}

/** The version is the record's own, whichever one upstream's manifest names. */
export function cloudController({ title, version, objects, workload, image }: CloudController): Addon {
  return {
    name: 'cloud-controller',
    title,
    summary: 'Ties each node to its machine in the cloud.',
    essential: 'Without its cloud controller manager, no new node can join the cluster.',
    version,
    objects: async (answers: Answers): Promise<Manifest[]> =>
      withImageVersion(await objects(answers), image, version(answers)),
    inherited: { workload: reference(...workload, 'kube-system'), image },
  };
}
