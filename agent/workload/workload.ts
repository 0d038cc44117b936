// Reconciles an application's workload with its pod spec and scale.
import { claimNamer } from '../../shared/node/juju/claims.ts';
import { hasStatus, type Kube, KubeError } from '../../shared/node/kube/client.ts';
import { type KubeObject, POD, reference, VOLUME_CLAIM } from '../../shared/node/kube/objects.ts';
import { Reconciler } from '../../shared/node/kube/reconciler.ts';
import { isTransient } from '../../shared/node/kube/retry.ts';
import { watchKinds } from '../../shared/node/kube/watch.ts';
import { watchUntil } from '../../shared/node/async/wait.ts';
import { messageOf, SlipwayError } from '../../shared/common/errors.ts';
import { jujuImageOf } from '../../shared/node/juju/image-rules.ts';
import { podInitContainer, podInitOf } from '../../shared/node/juju/injection.ts';
import { operatorName } from '../../shared/common/models/names.ts';
import { type Container, type Workload, WORKLOAD_KINDS } from '../../shared/node/kube/workloads.ts';
import { APPLICATION_LABEL, type ApplicationRecord } from '../../shared/common/models/records.ts';
import type { AgentConf } from '../common/agent-conf.ts';
import type { PodSpec } from '../podspec/schema.ts';
import { requireTrust } from '../podspec/trust.ts';
import { type Blueprint, POD_SPEC_LABEL } from './blueprint.ts';
import { objectsOf } from './objects.ts';
import { OwnedObjects } from './owned-objects.ts';
import { reconcilePods, type WorkloadState } from './reconcile-pods.ts';
import type { UnitPod } from './unit-pods.ts';

export interface WorkloadOptions {
  kube: Kube;
  conf: AgentConf;
  /** Called at least once after every `update`, and never about an earlier one. */
  onStatus: (status: WorkloadState) => void;
  /** By unit name. */
  onUnitPods: (pods: Map<string, UnitPod>) => void;
}

export interface WorkloadReconciler {
  /** Without a spec, nothing is made or deleted. */
  update: (wanted: { application: ApplicationRecord; spec: PodSpec | undefined }) => void;
  /** Deletes all that the spec made but what holds the user's data, and waits until the pods are gone. */
  remove: () => Promise<void>;
}

export function startWorkload(options: WorkloadOptions, signal: AbortSignal): WorkloadReconciler {
  const { kube, conf, onStatus, onUnitPods } = options;
  const owned = new OwnedObjects(kube, conf, signal);
  const ours = { namespace: conf.modelName, labelSelector: `${POD_SPEC_LABEL}=${conf.application}` };
  let wanted: Blueprint | undefined;
  let removing = false;
  let applied: { objects: string; uid?: string; generation?: number } | undefined;
  let pass: Promise<unknown> = Promise.resolve();
  const reported = { status: '', unitPods: '' };

  function report(about: Blueprint, status: WorkloadState): void {
    if (about !== wanted || signal.aborted || reported.status === JSON.stringify(status)) return;
    reported.status = JSON.stringify(status);
    onStatus(status);
  }

  async function findWorkload({ application }: Blueprint): Promise<Workload | undefined> {
    const kind = WORKLOAD_KINDS[application.charm.info.deployment.type];
    const found = await kube.find<Workload>(reference(kind, conf.application, conf.modelName), signal);
    return found && owned.owns(found) ? found : undefined;
  }

  /** An upgrade changes the workload's container before the operator's image, so the workload's container wins. */
  async function initContainerFor(existing: Workload | undefined): Promise<Container> {
    const kept = existing && podInitOf(existing.spec.template.spec);
    if (kept) return kept;
    const name = operatorName(conf.application);
    const operator = await kube.find<Workload>(reference(WORKLOAD_KINDS.stateful, name, conf.modelName), signal);
    const image = operator && jujuImageOf(operator.spec.template.spec);
    if (image) return podInitContainer(image);
    throw new SlipwayError('no-operator', `StatefulSet "${name}" is missing, so the agent's image is unknown.`, {
      remedy: 'Remove the application and deploy it again.',
    });
  }

  async function ownClaims({ application }: Blueprint): Promise<KubeObject[]> {
    if (Object.keys(application.charm.info.storage).length === 0) return [];
    const labelSelector = `${APPLICATION_LABEL}=${conf.application}`;
    return (await kube.list({ ...VOLUME_CLAIM, labelSelector }, conf.modelName, signal)).items;
  }

  async function apply(blueprint: Blueprint, existing: Workload | undefined): Promise<Workload> {
    requireTrust(blueprint.spec, blueprint.application.trust);
    const init = await initContainerFor(existing);
    const claimName = claimNamer(blueprint.application, existing, await ownClaims(blueprint));
    const objects = objectsOf(blueprint, init, claimName);
    const text = JSON.stringify(objectsOf(blueprint, podInitContainer(init.image), claimName));
    const { uid, generation } = existing?.metadata ?? {};
    if (existing && applied?.objects === text && applied.uid === uid && applied.generation === generation)
      return existing;

    const isWorkload = ({ apiVersion }: KubeObject): boolean => apiVersion === WORKLOAD_KINDS.stateful.apiVersion;
    const results = await owned.converge(objects, (found) => {
      if (isWorkload(found) && found.metadata.generation !== generation)
        throw new KubeError(409, 'The workload changed meanwhile.');
    });
    const workload = results.findLast(isWorkload) as Workload;
    applied = { objects: text, uid: workload.metadata.uid, generation: workload.metadata.generation };
    return workload;
  }

  async function reconcileUnits(blueprint: Blueprint, workload: Workload): Promise<WorkloadState> {
    const { status, unitPods } = await reconcilePods(kube, blueprint, workload, signal);
    const text = JSON.stringify([...unitPods]);
    if (text !== reported.unitPods && !signal.aborted) onUnitPods(unitPods);
    reported.unitPods = text;
    return status;
  }

  async function reconcile(blueprint: Blueprint): Promise<void> {
    let workload: Workload | undefined;
    try {
      workload = await findWorkload(blueprint);
      workload = await apply(blueprint, workload);
      report(blueprint, await reconcileUnits(blueprint, workload));
    } catch (error) {
      // The pods of the last good spec still need their units.
      if (workload) await reconcileUnits(blueprint, workload).catch(() => undefined);
      if (!hasStatus(error, 409))
        report(blueprint, { state: isTransient(error) ? 'rolling' : 'failed', message: messageOf(error) });
      throw error;
    }
  }

  const reconciler = new Reconciler(
    async () => {
      if (wanted) await (pass = reconcile(wanted));
    },
    () => undefined, // already reported, and retried
    signal,
  );
  const kinds = [POD, ...Object.values(WORKLOAD_KINDS)].map((kind) => ({ ...kind, ...ours }));
  watchKinds(kube, kinds, () => reconciler.request('workload'), signal);

  return {
    update({ application, spec }) {
      if (removing) return;
      wanted = spec && { conf, application, spec };
      reported.status = '';
      if (wanted) reconciler.request('workload');
      else onStatus({ state: 'none', message: '' });
    },
    async remove() {
      removing = true;
      wanted = undefined;
      await pass.catch(() => undefined);
      await owned.removeAll();
      await watchUntil<KubeObject[], boolean>(
        (listener, until) => watchKinds(kube, [{ ...POD, ...ours }], listener, until),
        (pods) => pods.length === 0,
        signal,
      );
      onUnitPods(new Map());
      onStatus({ state: 'none', message: '' });
    },
  };
}
