// What an operator's Deployment or StatefulSet says about it.
import { DEFAULT_REPOSITORY } from '../../../../shared/node/juju/image-rules.ts';
import {
  CURRENT_LABELS,
  inAnyScheme,
  isMadeBySlipway,
  labelSchemeOf,
  MODEL_UUID_LABEL,
} from '../../../../shared/node/juju/labels.ts';
import type { ModelSummary } from '../../../../shared/common/models/views.ts';
import type { KubeObject } from '../../../../shared/node/kube/objects.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';

export interface ModelImages {
  repository: string;
  version: string;
  pullSecret?: string;
}

const AGENT_IMAGE = /^(?:(?<repository>.*)\/)?jujud-operator:(?<version>[^@]+)/;

export function agentImageOf({ spec }: Workload): string {
  const { containers, initContainers = [] } = spec.template.spec;
  const images = [...containers, ...initContainers].map(({ image }) => image);
  return images.find((image) => AGENT_IMAGE.test(image)) ?? images[0] ?? '';
}

export function imagesOf(operator: Workload): ModelImages {
  const { repository = DEFAULT_REPOSITORY, version } = AGENT_IMAGE.exec(agentImageOf(operator))?.groups ?? {};
  return {
    repository,
    version: version ?? inAnyScheme(operator.metadata.annotations, 'version') ?? '',
    pullSecret: operator.spec.template.spec.imagePullSecrets?.[0]?.name,
  };
}

/** Whether the rollout is complete: every pod has the latest spec and is ready. */
export function isRolledOut({ metadata, status = {} }: Workload): boolean {
  const { observedGeneration, replicas = 0, updatedReplicas, readyReplicas } = status;
  return (
    observedGeneration === metadata.generation &&
    replicas > 0 &&
    updatedReplicas === replicas &&
    readyReplicas === replicas
  );
}

function uuidOf(operator: Workload, namespace: KubeObject | undefined): string {
  const script = operator.spec.template.spec.containers[0]?.args?.join(' ') ?? '';
  return (
    operator.metadata.labels?.[MODEL_UUID_LABEL] ??
    /--model-uuid=([\da-f-]+)/.exec(script)?.[1] ??
    namespace?.metadata.labels?.[CURRENT_LABELS.keys.modelUuid] ??
    inAnyScheme(namespace?.metadata.annotations, 'modelUuid') ??
    ''
  );
}

export function summariseModel(operator: Workload, namespace: KubeObject | undefined): ModelSummary {
  const name = operator.metadata.namespace ?? '';
  return {
    name,
    uuid: uuidOf(operator, namespace),
    madeBy: isMadeBySlipway(operator) ? 'slipway' : 'juju',
    legacyLabels: labelSchemeOf(name, namespace).legacy,
    operatorImage: agentImageOf(operator),
    version: imagesOf(operator).version,
    ready: isRolledOut(operator),
  };
}
