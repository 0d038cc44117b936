// What a deploy makes for each pod layout.
import { hookImage } from '../../../../../shared/common/models/bases.ts';
import { endpointsName } from '../../../../../shared/common/models/names.ts';
import type { ApplicationRecord } from '../../../../../shared/common/models/records.ts';
import { claimNamer, hasClaimPerUnit } from '../../../../../shared/node/juju/claims.ts';
import { OPERATOR_RULES } from '../../../../../shared/node/juju/operator-rights.ts';
import { sidecarRules } from '../../../../../shared/node/juju/sidecar-pod.ts';
import {
  DAEMON_SET,
  DEPLOYMENT,
  type KubeObject,
  reference,
  SERVICE,
  STATEFUL_SET,
} from '../../../../../shared/node/kube/objects.ts';
import type { PolicyRule } from '../../../../../shared/node/kube/rights.ts';
import type { Model } from '../../open-model.ts';
import { agentConfFile, operatorCredentials } from '../../operator-credentials.ts';
import { listClaims } from '../../volumes/read.ts';
import { storageClasses } from '../cluster-fit.ts';
import { JUJU_OPERATOR_RULES, OperatorObjects } from './operator-objects.ts';
import { SidecarObjects } from './sidecar-objects.ts';

type Provide = <Stored extends KubeObject>(object: KubeObject) => Promise<Stored>;

export interface Layout {
  /** All that `prepare` makes or returns, with blanks for what is not known yet. */
  outline: KubeObject[];
  /** The objects that the application's agent will create later. */
  reserved: KubeObject[];
  /** The claims that the application mounts besides its charm's storage. */
  caches: string[];
  /** The RBAC rules of the application's service account in the model. */
  rules: readonly PolicyRule[];
  /** Made only for a trusted application. */
  trust: KubeObject[];
  /** Makes what the pods need, and returns the manifest of their StatefulSet without creating it. */
  prepare: (provide: Provide, signal: AbortSignal) => Promise<KubeObject>;
}

function podspecLayout(model: Model, record: ApplicationRecord): Layout {
  const { name } = record;
  const objects = new OperatorObjects(model, name, hookImage(model.images.repository, record));
  return {
    outline: [objects.service(), ...objects.access(), objects.credentials({}), objects.statefulSet('', false)],
    reserved: [
      ...[SERVICE, STATEFUL_SET, DEPLOYMENT, DAEMON_SET].map((kind) => reference(kind, name, model.name)),
      ...(hasClaimPerUnit(record) ? [reference(SERVICE, endpointsName(name), model.name)] : []),
    ],
    caches: [objects.cacheName()],
    rules: [...JUJU_OPERATOR_RULES, ...OPERATOR_RULES],
    trust: objects.trust(),
    async prepare(provide, signal) {
      const [files, classes] = await Promise.all([
        operatorCredentials(model, name, signal),
        storageClasses(model.kube, signal),
      ]);
      const service = await provide<KubeObject & { spec: { clusterIP: string } }>(objects.service());
      for (const object of [...objects.access(), objects.credentials(files)]) await provide(object);
      // The operator's volume is only a cache, so it does without unless we can see a default StorageClass.
      return objects.statefulSet(service.spec.clusterIP, classes?.hasDefault ?? false);
    },
  };
}

function sidecarLayout(model: Model, record: ApplicationRecord): Layout {
  const objects = new SidecarObjects(model, record);
  const fixed = [...objects.services(), ...objects.access(), ...objects.pullSecrets()];
  return {
    outline: [...fixed, objects.credentials({}), objects.statefulSet(0, claimNamer(record))],
    reserved: [],
    caches: [],
    rules: sidecarRules(record.name),
    trust: objects.trust(),
    async prepare(provide, signal) {
      const credentials = objects.credentials(await agentConfFile(model, record.name, signal));
      for (const object of [...fixed, credentials]) await provide(object);
      return objects.statefulSet(record.scale, claimNamer(record, undefined, await listClaims(model, signal)));
    },
  };
}

export function layoutOf(model: Model, record: ApplicationRecord): Layout {
  return (record.charm.info.layout === 'sidecar' ? sidecarLayout : podspecLayout)(model, record);
}
