import type { RequestFor } from '../../../shared/common/requests.ts';
import {
  CREATOR_MODEL_LABEL,
  hasLabels,
  type Labels,
  ownerLabels,
  selectorText,
} from '../../../shared/node/juju/labels.ts';
import { MODEL_OPERATOR, webhookName } from '../../../shared/common/models/names.ts';
import { APPLICATION_LABEL, RECORD_LABEL, RECORDS } from '../../../shared/common/models/records.ts';
import { destroyedNote, namedVolume, type RemovalPreview } from '../../../shared/common/models/removal.ts';
import type { ModelView } from '../../../shared/common/models/views.ts';
import { isOperatorCache, isVolume, sizeOf, volumeViews } from '../../../shared/node/juju/claims.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import {
  type Claim,
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  DEPLOYMENT,
  describeObject,
  identityOf,
  type Kind,
  type KubeObject,
  MUTATING_WEBHOOKS,
  reference,
  SECRET,
  VOLUME_CLAIM,
} from '../../../shared/node/kube/objects.ts';
import { listRecords, updateRecord } from '../../../shared/node/juju/records.ts';
import { RELATION_LABEL } from '../../../shared/node/juju/relations.ts';
import { watchUntil } from '../../../shared/node/async/wait.ts';
import type { Plan, PlanOptions } from '../runs/plan.ts';
import type { Step, StepContext } from '../runs/run.ts';
import {
  type ClusterWide,
  describeStaying,
  guardAgainstOldOperators,
  removeClusterWide,
  surveyClusterWide,
} from './cluster-wide.ts';
import { CHARMS_CLAIM } from './model-operator/deployment.ts';
import { clusterRoleName } from './model-operator/rbac.ts';
import { checkingSignal, modelPlan } from './model-run.ts';
import { othersInNamespace } from './namespace-contents.ts';
import { openRemains, type Remains } from './remains.ts';
import {
  changedMeanwhile,
  CHARM_MADE,
  deleteAndWait,
  IN_MODEL,
  namedAmong,
  namedObject,
  WITH_PODS,
} from './removal.ts';
import { requireRights, type Right, rightsToEnsure, unlessForbidden } from '../../../shared/node/kube/rights.ts';
import { watchModelIn } from './views/watch-model.ts';
import { destroyVolumes, notesOn } from './volumes/destroy.ts';
import { listClaims } from './volumes/read.ts';
import { disownVolumes } from './volumes/retain.ts';

type IsNamed = (object: KubeObject) => boolean;

/** The model's namespace is already being deleted, so nothing in it can be saved. */
const isGoing = ({ ownNamespace }: Remains): boolean => ownNamespace?.metadata.deletionTimestamp !== undefined;

/** The applications' volumes, and in a namespace that may go, anyone's. The charm store is not one. */
async function volumesAtStake(remains: Remains, signal: AbortSignal): Promise<Claim[]> {
  if (isGoing(remains)) return [];
  return (await listClaims(remains, signal)).filter((claim) =>
    remains.ownNamespace ? claim.metadata.name !== CHARMS_CLAIM && !isOperatorCache(claim) : isVolume(claim),
  );
}

async function recordObjects({ kube, name }: Remains, signal: AbortSignal): Promise<KubeObject[]> {
  return (await kube.list({ ...SECRET, labelSelector: `${RECORD_LABEL}=application` }, name, signal)).items;
}

const applicationIn = ({ metadata }: KubeObject): string => metadata.labels?.[APPLICATION_LABEL] ?? metadata.name;

function clusterWideOf(remains: Remains, signal: AbortSignal): Promise<ClusterWide> {
  return surveyClusterWide(remains, [{ [CREATOR_MODEL_LABEL]: remains.uuid }, ownerLabels(remains.uuid)], signal);
}

export async function previewModelRemoval(remains: Remains, signal: AbortSignal): Promise<RemovalPreview> {
  const { name, uuid, ownNamespace } = remains;
  const [records, claims, clusterWide, contents] = await Promise.all([
    recordObjects(remains, signal),
    volumesAtStake(remains, signal),
    clusterWideOf(remains, signal),
    ownNamespace && othersInNamespace(remains, signal),
  ]);
  const operators = ownClusterObjects(name).map(identityOf);
  return {
    identity: [uuid, ...records.map((record) => namedObject(record).uid)],
    applications: records.map(applicationIn),
    volumes: [
      ...volumeViews(claims, [], []).map(namedVolume),
      ...claims
        .filter((claim) => !isVolume(claim))
        .map((claim) => ({
          ...namedObject(claim),
          label: `${claim.metadata.name} (${sizeOf(claim)}, of no application)`,
        })),
    ],
    clusterWide: clusterWide.going.filter((object) => !operators.includes(identityOf(object))).map(namedObject),
    namespace: ownNamespace &&
      contents && {
        uid: namedObject(ownNamespace).uid,
        others: contents.others.map(namedObject),
        unlisted: contents.unlisted,
      },
    left: describeStaying(clusterWide),
  };
}

function ownClusterObjects(name: string): KubeObject[] {
  return [
    reference(MUTATING_WEBHOOKS, webhookName(name)),
    reference(CLUSTER_ROLE_BINDING, clusterRoleName(name)),
    reference(CLUSTER_ROLE, clusterRoleName(name)),
  ];
}

function rightsToRemove({ name, ownNamespace }: Remains, isNamed: IsNamed): Right[] {
  const inModel = (kind: Kind): KubeObject => reference(kind, MODEL_OPERATOR, name);
  const byName = (object: KubeObject): Right[] =>
    rightsToEnsure([object], ['get', 'delete']).map((right) => ({ ...right, name: object.metadata.name }));
  return [
    ...ownClusterObjects(name).flatMap(byName),
    ...(ownNamespace && isNamed(ownNamespace)
      ? byName(ownNamespace)
      : rightsToEnsure([...WITH_PODS, ...IN_MODEL].map(inModel), ['get', 'list', 'delete'])),
    ...rightsToEnsure([inModel(DEPLOYMENT)], ['delete']),
    ...rightsToEnsure([inModel(VOLUME_CLAIM)], ['list']),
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

/** Deletes all that is the model's but its volumes, as far as the user may list it. */
async function sweep({ kube, name, uuid }: Remains, signal: AbortSignal): Promise<void> {
  const owners: Labels[] = [ownerLabels(uuid), { [CREATOR_MODEL_LABEL]: uuid }];
  for (const kind of [...WITH_PODS, ...CHARM_MADE, ...IN_MODEL])
    for (const labelSelector of [...owners.map(selectorText), RELATION_LABEL, APPLICATION_LABEL]) {
      const { items = [] } = (await unlessForbidden(kube.list({ ...kind, labelSelector }, name, signal))) ?? {};
      await Promise.all(
        items.filter((object) => !isVolume(object)).map((object) => deleteAndWait(kube, object, signal)),
      );
    }
}

/** The objects in the model's namespace that the confirmation did not list. */
async function unnamedIn(remains: Remains, isNamed: IsNamed, signal: AbortSignal): Promise<KubeObject[]> {
  if (isGoing(remains)) return [];
  const [claims, { others }] = await Promise.all([volumesAtStake(remains, signal), othersInNamespace(remains, signal)]);
  return [...claims, ...others].filter((object) => !isNamed(object));
}

/** The `result` of its run. */
export type ModelRemoved = { namespace: 'deleted' | 'kept' };

async function removeContents(remains: Remains, isNamed: IsNamed, context: StepContext): Promise<void> {
  const { kube, name, ownNamespace } = remains;
  const { signal, waitingFor, note, setResult } = context;
  if (!remains.hasNamespace) return setResult({ namespace: 'deleted' } satisfies ModelRemoved);
  const unnamed = ownNamespace && isNamed(ownNamespace) ? await unnamedIn(remains, isNamed, signal) : undefined;
  if (ownNamespace && unnamed?.length === 0) {
    const destroyed = (await volumesAtStake(remains, signal)).map(({ metadata }) => metadata.name);
    waitingFor(`the namespace ${name} to go`);
    await deleteAndWait(kube, ownNamespace, signal);
    if (destroyed.length > 0) note(destroyedNote(destroyed));
    return setResult({ namespace: 'deleted' } satisfies ModelRemoved);
  }
  waitingFor('its pods and objects to go');
  await disownVolumes(remains, undefined, signal);
  await sweep(remains, signal);
  for (const text of notesOn(await destroyVolumes(remains, undefined, ({ object }) => isNamed(object), signal)))
    note(text);
  const why = unnamed
    ? `it holds what the confirmation did not list: ${unnamed.map(describeObject).join(', ')}`
    : 'it holds the volumes';
  note(`The namespace ${name} is left, because ${ownNamespace ? why : 'the model did not make it'}.`);
  setResult({ namespace: 'kept' } satisfies ModelRemoved);
}

async function removeClusterObjects(remains: Remains, isNamed: IsNamed, { signal, note }: StepContext): Promise<void> {
  const { kube, name, uuid } = remains;
  const found = await clusterWideOf(remains, signal);
  for (const text of await removeClusterWide(kube, found, isNamed, signal)) note(text);
  if (found.unseen.length === 0) return;
  for (const object of ownClusterObjects(name)) {
    const own = await kube.find(object, signal);
    if (own && hasLabels(own, ownerLabels(uuid))) await deleteAndWait(kube, own, signal);
  }
  note(`You may not list ${found.unseen.join(', ')}. Any that a trusted application made are left.`);
}

async function refuseNewcomers(remains: Remains, isNamed: IsNamed, signal: AbortSignal): Promise<void> {
  const newcomer = (await recordObjects(remains, signal)).find((record) => !isNamed(record));
  if (newcomer) throw changedMeanwhile(`The model has gained the application "${applicationIn(newcomer)}"`);
}

/** Its volumes are kept, unless they are `named`. Run again, it finishes an interrupted removal. */
export async function planRemoveModel(
  { ref, force, named }: RequestFor<'remove-model'>,
  options: PlanOptions,
): Promise<Plan> {
  const remains = await openRemains(ref, checkingSignal(options));
  const { kube, name, uuid } = remains;
  if (!named.includes(uuid)) throw changedMeanwhile(`The model "${name}" has been added again`);
  const isNamed = namedAmong(named);
  const retire: Step = {
    id: 'applications',
    title: 'Stop its applications',
    async run(context): Promise<void> {
      const { signal } = context;
      await refuseNewcomers(remains, isNamed, signal);
      await guardAgainstOldOperators(remains, await clusterWideOf(remains, signal), false, signal);
      await disownVolumes(remains, undefined, signal);
      await retireApplications(kube, name, context);
    },
  };
  const contents: Step = {
    id: 'namespace',
    title: "Remove the model's objects",
    async run(context): Promise<void> {
      await refuseNewcomers(remains, isNamed, context.signal);
      await removeContents(remains, isNamed, context);
    },
  };
  const steps: Step[] = [
    {
      id: 'rights',
      title: 'Check your rights',
      run: ({ signal }) => requireRights(kube, rightsToRemove(remains, isNamed), signal),
    },
    ...(force || isGoing(remains) ? [] : [retire]),
    contents,
    {
      id: 'cluster',
      title: 'Remove its cluster-wide objects',
      run: (context) => removeClusterObjects(remains, isNamed, context),
    },
  ];
  return modelPlan(remains, 'remove-model', { steps, needsModel: false }, options);
}
