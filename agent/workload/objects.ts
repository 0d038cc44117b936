// A pod spec as Kubernetes objects.
import { createHmac } from 'node:crypto';
import { identityOf, type Manifest, SECRET } from '../../shared/node/kube/objects.ts';
import { inject, withMounts } from '../../shared/node/juju/injection.ts';
import { endpointsName, PULL_SECRET } from '../../shared/common/models/names.ts';
import { type Container, type PodTemplate, WORKLOAD_KINDS } from '../../shared/node/kube/workloads.ts';
import { APPLICATION_LABEL } from '../../shared/common/models/records.ts';
import type { ClaimNamer } from '../../shared/common/models/storage.ts';
import { invalidSpec } from '../podspec/problems.ts';
import { accountsOf } from './accounts.ts';
import { type Blueprint, inModel, POD_SPEC_LABEL, selectorOf } from './blueprint.ts';
import { containerOf, inlineFiles, pullSecrets, volumesOf } from './containers.ts';
import { configurationOf, extensionsOf, ingressesOf, webhooksOf } from './resources.ts';
import { servicesOf } from './services.ts';
import { type Storage, storageOf } from './storage.ts';

/** Changes with whatever calls for new pods, the agent's image aside. */
export const SPEC_HASH_ANNOTATION = 'slipway.io/spec-hash';
/** A DaemonSet has no replica count; asking for a node that does not exist is its zero. */
const NO_NODE = { 'slipway.io/no-units': 'true' };

function podTemplate(blueprint: Blueprint, storage: Storage, configuration: Manifest[], init: Container): PodTemplate {
  const { conf, application, spec } = blueprint;
  const { labels, annotations, ...settings } = spec.kubernetesResources.pod;
  const secretNames = pullSecrets(blueprint).map(({ metadata }) => metadata.name);
  const body = {
    ...settings,
    // Never left out: the server would fill the old name in again from a deprecated copy of this field.
    serviceAccountName: spec.serviceAccount ? application.name : 'default',
    automountServiceAccountToken: spec.serviceAccount?.automountServiceAccountToken,
    imagePullSecrets: [...secretNames, ...(conf.pullSecret ? [conf.pullSecret] : [])].map((name) => ({ name })),
    initContainers: spec.containers.filter((one) => one.init).map(containerOf),
    containers: spec.containers.filter((one) => !one.init).map((one) => withMounts(containerOf(one), storage.mounts)),
    volumes: [...volumesOf(blueprint), ...storage.volumes],
  };
  // The hash is keyed, because it covers Secrets and anyone who can list pods sees it.
  const hash = createHmac('sha256', conf.password)
    .update(JSON.stringify([body, labels, annotations, configuration, application.charm.modifiedVersion]))
    .digest('hex');
  return {
    metadata: {
      labels: {
        ...labels,
        ...selectorOf(conf),
        [APPLICATION_LABEL]: application.name,
        [POD_SPEC_LABEL]: application.name,
      },
      annotations: { ...annotations, [SPEC_HASH_ANNOTATION]: hash.slice(0, 16) },
    },
    spec: inject(body, init),
  };
}

/** Spells out Kubernetes' defaults: what the server fills in, a later change of type could not take away. */
function strategyOf({ spec }: Blueprint, defaults: object): object {
  const { type = 'RollingUpdate', rollingUpdate } = spec.service.updateStrategy ?? {};
  return type === 'RollingUpdate' ? { type, rollingUpdate: { ...defaults, ...rollingUpdate } } : { type };
}

function workloadSpec(blueprint: Blueprint, storage: Storage, template: PodTemplate): object {
  const { scale: replicas, charm } = blueprint.application;
  switch (charm.info.deployment.type) {
    case 'stateful':
      return {
        replicas,
        template,
        serviceName: endpointsName(blueprint.application.name),
        podManagementPolicy: blueprint.spec.service.scalePolicy === 'serial' ? 'OrderedReady' : 'Parallel',
        updateStrategy: strategyOf(blueprint, { partition: 0 }),
        volumeClaimTemplates: storage.claimTemplates,
      };
    case 'stateless':
      return { replicas, template, strategy: strategyOf(blueprint, { maxSurge: '25%', maxUnavailable: '25%' }) };
    case 'daemon':
      return {
        template: replicas > 0 ? template : { ...template, spec: { ...template.spec, nodeSelector: NO_NODE } },
        updateStrategy: strategyOf(blueprint, { maxSurge: 0, maxUnavailable: 1 }),
      };
  }
}

/** In the order to make them: what pods need comes before the workload, and webhooks, which need pods, after it. */
export function objectsOf(blueprint: Blueprint, init: Container, claimName: ClaimNamer): Manifest[] {
  const { conf, application } = blueprint;
  const storage = storageOf(blueprint, claimName);
  const configuration = [...configurationOf(blueprint), ...inlineFiles(blueprint)];
  const template = podTemplate(blueprint, storage, configuration, init);
  const spec = { selector: { matchLabels: selectorOf(conf) }, ...workloadSpec(blueprint, storage, template) };
  const objects = [
    ...configuration,
    ...pullSecrets(blueprint),
    ...accountsOf(blueprint),
    ...storage.claims,
    ...extensionsOf(blueprint),
    ...servicesOf(blueprint),
    inModel(conf, WORKLOAD_KINDS[application.charm.info.deployment.type], { name: application.name }, { spec }),
    ...ingressesOf(blueprint),
    ...webhooksOf(blueprint),
  ];
  const seen = new Set<string>();
  for (const object of objects) {
    // The model may make this one later, and would take it for its own.
    if (object.kind === SECRET.kind && object.metadata.name === PULL_SECRET)
      throw invalidSpec(`it makes Secret "${PULL_SECRET}", and the model itself uses that name`);
    if (seen.has(identityOf(object))) throw invalidSpec(`it makes ${object.kind} "${object.metadata.name}" twice`);
    seen.add(identityOf(object));
  }
  return objects;
}
