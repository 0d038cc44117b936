// How an operator's container, which runs a base image, gets the agent.
import { OPERATOR_BINS, OPERATOR_INIT_SCRIPT } from '../../../shared/common/models/agent-image.ts';
import { OPERATOR_INIT_CONTAINER } from '../../../shared/common/models/names.ts';
import type { Container } from '../../../shared/node/kube/workloads.ts';

export const BINS_MOUNT = { name: 'juju-bins', mountPath: OPERATOR_BINS };
export const BINS_VOLUME = { name: BINS_MOUNT.name, emptyDir: {} };

export function operatorInitContainer(image: string): Container {
  return {
    name: OPERATOR_INIT_CONTAINER,
    image,
    imagePullPolicy: 'IfNotPresent',
    command: ['/bin/sh'],
    args: ['-c', OPERATOR_INIT_SCRIPT],
    volumeMounts: [BINS_MOUNT],
  };
}
