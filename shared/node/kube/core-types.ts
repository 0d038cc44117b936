// Upstream's generated types, for the objects that we read as raw JSON.
import type { V1ContainerStatus, V1NodeSpec, V1NodeStatus, V1PodSpec, V1PodStatus } from '@kubernetes/client-node';
import type { KubeCondition, KubeObject } from './objects.ts';

/** The generated conditions hold a Date where the JSON has text. */
type Status<Generated> = Omit<Generated, 'conditions'> & { conditions?: KubeCondition[] };

export type ContainerStatus = V1ContainerStatus;

export interface Node extends KubeObject {
  spec?: V1NodeSpec;
  status?: Status<V1NodeStatus>;
}

export interface Pod extends KubeObject {
  spec?: V1PodSpec;
  status?: Status<V1PodStatus>;
}
