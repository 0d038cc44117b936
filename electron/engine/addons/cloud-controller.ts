import type { Answers } from '../../../shared/common/answers.ts';
import { type Kind, type Manifest, reference } from '../../../shared/node/kube/objects.ts';
import type { Addon } from './addon.ts';
import { throughProxy } from './proxy.ts';
import { podOf, withImageVersion } from './upstream.ts';
import { minorOf, releaseFor, type Releases } from './versions.ts';

interface CloudController extends Pick<Addon, 'title' | 'objects' | 'needs'> {
  /** Only tags that a release registry is known to have: upstream tags some releases whose images it never publishes. */
  releases: Releases;
  /** The variable with which the user names another release. */
  override?: string;
  /** The cloud's API is on the internet, so a cluster with a proxy reaches it through that. */
  isPublic?: boolean;
  /** In kube-system. */
  workload: [Kind, string];
  /** A part of the name of each image that has the add-on's version as its tag. */
  image: string;
}

/** A node has these until the cloud controller has run. A cordon is not among them, or a drain would never end. */
const TAINTS = [
  'node-role.kubernetes.io/control-plane',
  'node.cloudprovider.kubernetes.io/uninitialized',
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/network-unavailable',
];

/** `v1.34.0` and `v34.2.0` are both for Kubernetes v1.34. */
const minorOfTag = (tag: string): number => Number(/^v(?:1\.)?(\d+)/.exec(tag)?.[1]);

/** The version is the record's own, whichever one upstream's manifest names. */
export function cloudController({
  releases,
  override,
  isPublic,
  objects,
  workload,
  image,
  ...rest
}: CloudController): Addon {
  function version(answers: Answers): string {
    const named = override && answers.variables[override];
    // An upgrade cannot change the variable, so it lapses once the cluster has left it outside the skew policy.
    return named && minorOfTag(named) >= minorOf(answers.kubernetesVersion) - 1 ? named : releaseFor(releases, answers);
  }
  async function adapted(answers: Answers): Promise<Manifest[]> {
    const all = await objects(answers);
    const pod = podOf(all, workload[1]);
    pod.tolerations = [
      ...(pod.tolerations ?? []).filter(({ effect }) => effect !== 'NoSchedule'),
      ...TAINTS.map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' })),
    ];
    if (isPublic) throughProxy(pod.containers[0], answers);
    return withImageVersion(all, image, version(answers));
  }
  return {
    ...rest,
    name: 'cloud-controller',
    role: 'cloudController',
    summary: 'Ties each node to its machine in the cloud.',
    essential: 'Without its cloud controller manager, no new node can join the cluster.',
    version,
    objects: adapted,
    inherited: { workload: reference(...workload, 'kube-system'), image },
  };
}
