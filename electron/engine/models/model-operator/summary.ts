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
import type { KubeCondition, KubeObject } from '../../../../shared/node/kube/objects.ts';

interface Container {
  name: string;
  image: string;
  args?: string[];
}

export interface OperatorObject extends KubeObject {
  spec: {
    replicas?: number;
    template: {
      spec: { containers: Container[]; initContainers?: Container[]; imagePullSecrets?: { name: string }[] };
    };
  };
  status?: {
    observedGeneration?: number;
    replicas?: number;
    updatedReplicas?: number;
    readyReplicas?: number;
    conditions?: KubeCondition[];
  };
}

export interface ModelImages {
  repository: string;
  version: string;
  pullSecret?: string;
}

const AGENT_IMAGE = /^(?:(?<repository>.*)\/)?jujud-operator:(?<version>[^@]+)/;

export function agentImageOf({ spec }: OperatorObject): string {
  const { containers, initContainers = [] } = spec.template.spec;
  const images = [...containers, ...initContainers].map(({ image }) => image);
  return images.find((image) => AGENT_IMAGE.test(image)) ?? images[0] ?? '';
}

export function imagesOf(operator: OperatorObject): ModelImages {
  const { repository = DEFAULT_REPOSITORY, version } = AGENT_IMAGE.exec(agentImageOf(operator))?.groups ?? {};
  return {
    repository,
    version: version ?? inAnyScheme(operator.metadata.annotations, 'version') ?? '',
    pullSecret: operator.spec.template.spec.imagePullSecrets?.[0]?.name,
  };
}

/** Whether the rollout is complete: every pod has the latest spec and is ready. */
export function isRolledOut({ metadata, status = {} }: OperatorObject): boolean {
  const { observedGeneration, replicas = 0, updatedReplicas, readyReplicas } = status;
  return (
    observedGeneration === metadata.generation &&
    replicas > 0 &&
    updatedReplicas === replicas &&
    readyReplicas === replicas
  );
}

function uuidOf(operator: OperatorObject, namespace: KubeObject | undefined): string {
  const script = operator.spec.template.spec.containers[0]?.args?.join(' ') ?? '';
  return (
    operator.metadata.labels?.[MODEL_UUID_LABEL] ??
    /--model-uuid=([\da-f-]+)/.exec(script)?.[1] ??
    namespace?.metadata.labels?.[CURRENT_LABELS.keys.modelUuid] ??
    inAnyScheme(namespace?.metadata.annotations, 'modelUuid') ??
    ''
  );
}

export function summariseModel(operator: OperatorObject, namespace: KubeObject | undefined): ModelSummary {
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
