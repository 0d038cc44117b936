import type { Kind, Manifest } from '../../shared/node/kube/objects.ts';
import { ownerLabels } from '../../shared/node/juju/labels.ts';
import { APPLICATION_LABEL, type ApplicationRecord } from '../../shared/common/models/records.ts';
import type { AgentConf } from '../common/agent-conf.ts';
import type { PodSpec } from '../podspec/schema.ts';

/** Tells what a pod spec made from the application's other objects, which a spec may not replace either. */
export const POD_SPEC_LABEL = 'slipway.io/pod-spec';

/** Everything that a workload's objects are made from. */
export interface Blueprint {
  conf: AgentConf;
  application: ApplicationRecord;
  spec: PodSpec;
}

export interface Naming {
  name: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

export function selectorOf(conf: AgentConf): Record<string, string> {
  return conf.labels.workload(conf.application);
}

export function specOwnerLabels(conf: AgentConf): Record<string, string> {
  return { ...ownerLabels(conf.modelUuid), [POD_SPEC_LABEL]: conf.application };
}

export function labelsOf(conf: AgentConf): Record<string, string> {
  return {
    ...selectorOf(conf),
    ...conf.labels.managed,
    ...specOwnerLabels(conf),
    [APPLICATION_LABEL]: conf.application,
  };
}

export function clusterWide(
  conf: AgentConf,
  kind: Kind,
  { name, labels, annotations }: Naming,
  body: object,
): Manifest {
  return { ...body, ...kind, metadata: { name, labels: { ...labels, ...labelsOf(conf) }, annotations } };
}

export function inModel(conf: AgentConf, kind: Kind, naming: Naming, body: object): Manifest {
  const object = clusterWide(conf, kind, naming, body);
  return { ...object, metadata: { ...object.metadata, namespace: conf.modelName } };
}
