import {
  CREATOR_MODEL_LABEL,
  hasLabels,
  isMadeBySlipway,
  type Labels,
  ownerLabels,
  selectorText,
} from '../../shared/models/labels.ts';
import { checkName, MODEL_OPERATOR, webhookName } from '../../shared/models/names.ts';
import { APPLICATION_LABEL, RECORDS } from '../../shared/models/records.ts';
import type { ModelRef, ModelView, Target } from '../../shared/models/views.ts';
import type { Kube } from '../kube/client.ts';
import {
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  DEPLOYMENT,
  type Kind,
  type KubeObject,
  MUTATING_WEBHOOKS,
  reference,
  SECRET,
} from '../kube/objects.ts';
import { listRecords, updateRecord } from '../kube/records.ts';
import { RELATION_LABEL } from '../kube/relations.ts';
import { watchUntil } from '../process/wait.ts';
import type { Run, Step, StepContext } from '../runs/run.ts';
import { clusterRoleName } from './model-operator/rbac.ts';
import { ownUuidOf, surveyModel } from './model-operator/survey.ts';
import { beginModelRun, type OperationOptions } from './model-run.ts';
import { noSuchModel, refuseJujuModel } from './open-model.ts';
import { CHARM_MADE, CLUSTER_WIDE, deleteAndWait, IN_MODEL, WITH_PODS } from './removal.ts';
import { requireRights, type Right, rightsToEnsure, unlessForbidden } from './rights.ts';
import { type ConnectedTarget, connectTarget } from './target.ts';
import { watchModelIn } from './views/watch-model.ts';

/** A model, or what is left of one. */
export interface Removal extends ConnectedTarget {
  target: Target;
  name: string;
  uuid: string;
  /** Absent unless the model made it, and so takes it along. */
  ownNamespace?: KubeObject;
}

export async function planRemoval({ target, model: name }: ModelRef, signal?: AbortSignal): Promise<Removal> {
  checkName('model', name);
  const connected = await connectTarget(target, signal);
  const { kube, server } = connected;
  const { namespace, operator, uuid: found } = await surveyModel(kube, name, signal);
  if (operator && !isMadeBySlipway(operator)) refuseJujuModel({ name, madeBy: 'juju' });
  const uuid = found ?? ownUuidOf(await kube.find(reference(CLUSTER_ROLE, clusterRoleName(name)), signal));
  if (!uuid) throw noSuchModel(name, server);
  return { ...connected, target, name, uuid, ownNamespace: ownUuidOf(namespace) === uuid ? namespace : undefined };
}

function ownClusterObjects(name: string): KubeObject[] {
  return [
    reference(MUTATING_WEBHOOKS, webhookName(name)),
    reference(CLUSTER_ROLE_BINDING, clusterRoleName(name)),
    reference(CLUSTER_ROLE, clusterRoleName(name)),
  ];
}

function rightsToRemove({ name, ownNamespace }: Removal): Right[] {
  const inModel = (kind: Kind): KubeObject => reference(kind, MODEL_OPERATOR, name);
  const byName = (object: KubeObject): Right[] =>
    rightsToEnsure([object], ['get', 'delete']).map((right) => ({ ...right, name: object.metadata.name }));
  return [
    ...ownClusterObjects(name).flatMap(byName),
    ...(ownNamespace
      ? byName(ownNamespace)
      : rightsToEnsure([...WITH_PODS, ...IN_MODEL].map(inModel), ['get', 'list', 'delete'])),
    ...rightsToEnsure([inModel(DEPLOYMENT)], ['delete']),
    ...rightsToEnsure([inModel(SECRET)], ['list', 'patch']),
  ];
}

/** Lets every unit run its `stop` and `remove` hooks. A hook that fails is skipped. */
async function retireApplications(
  kube: Kube,
  namespace: string,
  { signal, waitingFor, note }: StepContext,
): Promise<void> {
  const records = await listRecords(kube, { namespace, type: 'application' }, signal);
  if (records.length === 0) return;
  for (const { name } of records) {
    const address = { namespace, type: 'application', name: RECORDS.application.name(name) } as const;
    await updateRecord(
      kube,
      address,
      (record) => ({ ...record, revision: record.revision + 1, life: 'dying' as const, force: true }),
      signal,
    );
  }
  const stuck = await watchUntil(
    (listener: (view: ModelView) => void, until) => watchModelIn(kube, namespace, listener, until),
    ({ applications, problem }) => {
      const left = applications.filter(({ wanted, status, units }) =>
        wanted?.charm.layout === 'sidecar' ? units.length > 0 : wanted && !status?.removed,
      );
      const working = left.filter(({ operator }) => !operator.problem);
      if (problem) waitingFor(`the API server (${problem})`);
      else if (working.length === 0) return left;
      else waitingFor(`${working.map(({ name }) => name).join(', ')} to stop (--force does not wait)`);
      return undefined;
    },
    signal,
  );
  for (const { name, operator } of stuck)
    note(`"${name}" ran no hooks, because its agent is down: ${operator.problem}`);
}

/** Deletes every object of a kind that matches any of `selectors`. Tells whether the user may list that kind. */
async function sweep(
  kube: Kube,
  kind: Kind,
  namespace: string | undefined,
  selectors: readonly (Labels | string)[],
  signal: AbortSignal,
): Promise<boolean> {
  for (const selector of selectors) {
    const labelSelector = typeof selector === 'string' ? selector : selectorText(selector);
    const found = await unlessForbidden(kube.list({ ...kind, labelSelector }, namespace, signal));
    if (!found) return false;
    await Promise.all(found.items.map((object) => deleteAndWait(kube, object, signal)));
  }
  return true;
}

async function removeContents(
  { kube, name, uuid, ownNamespace }: Removal,
  { signal, waitingFor }: StepContext,
): Promise<void> {
  waitingFor(ownNamespace ? `the namespace ${name} to go` : 'its pods and volumes to go');
  if (ownNamespace) return deleteAndWait(kube, ownNamespace, signal);
  const selectors = [ownerLabels(uuid), RELATION_LABEL, APPLICATION_LABEL, { [CREATOR_MODEL_LABEL]: uuid }];
  for (const kind of [...WITH_PODS, ...CHARM_MADE, ...IN_MODEL]) await sweep(kube, kind, name, selectors, signal);
}

async function removeClusterObjects({ kube, name, uuid }: Removal, { signal, note }: StepContext): Promise<void> {
  const owner = ownerLabels(uuid);
  const unseen: string[] = [];
  for (const kind of CLUSTER_WIDE)
    if (!(await sweep(kube, kind, undefined, [{ [CREATOR_MODEL_LABEL]: uuid }, owner], signal))) unseen.push(kind.kind);
  if (unseen.length === 0) return;
  for (const object of ownClusterObjects(name)) {
    const found = await kube.find(object, signal);
    if (found && hasLabels(found, owner)) await deleteAndWait(kube, found, signal);
  }
  note(`You may not list ${unseen.join(', ')}. Any that a trusted application made are left.`);
}

/** Removes a model with its applications and volumes. `force` runs no hooks. Run again, it finishes an interrupted removal. */
export async function removeModel(
  removal: Removal,
  { force, timeoutMs }: Pick<OperationOptions, 'timeoutMs'> & { force?: boolean } = {},
): Promise<Run> {
  const { kube, name } = removal;
  const retire: Step = {
    id: 'applications',
    title: 'Stop its applications',
    run: (context) => retireApplications(kube, name, context),
  };
  const isGoing = removal.ownNamespace?.metadata.deletionTimestamp !== undefined;
  const steps: Step[] = [
    {
      id: 'rights',
      title: 'Check your rights',
      run: ({ signal }) => requireRights(kube, rightsToRemove(removal), signal),
    },
    ...(force || isGoing ? [] : [retire]),
    { id: 'namespace', title: "Remove the model's objects", run: (context) => removeContents(removal, context) },
    {
      id: 'cluster',
      title: 'Remove its cluster-wide objects',
      run: (context) => removeClusterObjects(removal, context),
    },
  ];
  return beginModelRun(removal, 'remove-model', steps, { timeoutMs });
}
