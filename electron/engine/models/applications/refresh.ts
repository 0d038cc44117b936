import { InputError } from '../../../../shared/common/errors.ts';
import { hookImage } from '../../../../shared/common/models/bases.ts';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import { parseConfig } from '../../../../shared/common/models/config.ts';
import { OPERATOR_CONTAINER } from '../../../../shared/common/models/names.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { StepContext } from '../../runs/run.ts';
import { locateCharm } from '../charmhub/locate-charm.ts';
import { modelPlan, checkingSignal } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { checkRefreshFits, syncPeerRelations } from '../relations/life-cycle.ts';
import type { Transaction } from '../transaction.ts';
import { awaitPods } from '../upgrade/await-pods.ts';
import { hasOldLayout, withPod } from '../upgrade/edits.ts';
import { findOperator } from '../upgrade/read-operator.ts';
import { rewrite } from '../upgrade/rewrite.ts';
import { type Change, isSameRecord, openApplication } from './application.ts';
import { changeSteps, type Extras } from './change.ts';
import { planWithCharm, uploadStep } from './charm-run.ts';
import { checkCharmFits } from './cluster-fit.ts';
import { hashesOf, type ReadResources, readResources } from './given-resources.ts';
import { SidecarObjects } from './objects/sidecar-objects.ts';
import { checkImage, chooseResources, defaultImage } from './resources.ts';

type Choices = Pick<RequestFor<'refresh'>, 'config' | 'baseImage' | 'trust'> &
  Partial<ReadResources> &
  Pick<ApplicationRecord, 'origin'>;

function incompatibility(old: CharmInfo, next: CharmInfo): string | undefined {
  if (old.name !== next.name) return `it is "${next.name}", not a version of "${old.name}"`;
  if (old.layout !== next.layout) return `it is a ${next.layout} charm, and the old one a ${old.layout} charm`;
  for (const key of ['type', 'mode'] as const)
    if (old.deployment[key] !== next.deployment[key])
      return `it changes the deployment's ${key} from ${old.deployment[key]} to ${next.deployment[key]}`;
  const sizes = ({ storage, layout }: CharmInfo): object =>
    Object.fromEntries(
      Object.entries(storage).map(([name, { minimumSize = '', multiple }]) => [
        name,
        [minimumSize, layout === 'sidecar' && multiple],
      ]),
    );
  if (!isSameRecord(sizes(old), sizes(next))) return "it changes the storage, and a workload's volumes are fixed";
  return undefined;
}

/** The user's values, images and files stay where the new charm still has a use for them. Defaults follow the new charm. */
export function refreshed(
  record: ApplicationRecord,
  { info, sha256 }: { info: CharmInfo; sha256: string },
  request: Choices,
  repository: string,
): Partial<ApplicationRecord> {
  const old = record.charm;
  const why = incompatibility(old.info, info);
  if (why)
    throw new InputError('incompatible-charm', `"${record.name}" cannot be refreshed to that charm: ${why}.`, {
      remedy: 'Deploy it as a new application.',
    });
  const values = Object.entries(record.config)
    .filter(([name]) => Object.hasOwn(info.options, name))
    .map(([name, value]): [string, string] => [name, String(value)]);
  const chosen = Object.entries(record.resources).filter(
    ([name, { registrypath, username }]) =>
      info.resources[name]?.type === 'oci-image' &&
      (username || !info.resources[name].upstreamSource || registrypath !== defaultImage(old.info, name, repository)),
  );
  const resources = chooseResources(info, { ...Object.fromEntries(chosen), ...request.images }, repository);
  const keptFiles = Object.entries(record.files).filter(([name]) => info.resources[name]?.type === 'file');
  const files = { ...Object.fromEntries(keptFiles), ...request.files };
  const baseImage = (request.baseImage ?? record.baseImage) || undefined;
  const isSame = isSameRecord(
    [sha256, resources, hashesOf(files), baseImage],
    [old.sha256, record.resources, hashesOf(record.files), record.baseImage],
  );
  return {
    charm: { sha256, info, modifiedVersion: old.modifiedVersion + (isSame ? 0 : 1) },
    config: parseConfig(info.options, { ...Object.fromEntries(values), ...request.config }),
    resources,
    files,
    baseImage,
    origin: request.origin,
    trust: record.trust || request.trust === true,
  };
}

export async function planRefresh(request: RequestFor<'refresh'>, options: PlanOptions): Promise<Plan> {
  const { ref, application: name } = request;
  const signal = checkingSignal(options);
  if (request.baseImage) checkImage('the base image', request.baseImage);
  const application = await openApplication(ref, name, signal);
  const { model, record } = application;
  const { repository } = model.images;
  const { path, origin, resources } = await locateCharm(request, signal, record);
  return planWithCharm(path, signal, async (charm, cleanUp) => {
    const read = await readResources(charm.info, resources, signal);
    const change: Change = (current) => refreshed(current, charm, { ...request, ...read, origin }, repository);
    const next = { ...record, ...change(record) };
    await checkCharmFits(model, next, signal);
    await checkRefreshFits(model, name, charm.info, signal);
    const pullSecretsOf = (one: ApplicationRecord): Manifest[] => new SidecarObjects(model, one).pullSecrets();
    const extras: Extras = {
      async before(transaction, context) {
        if (charm.info.layout === 'podspec')
          return rebaseOperator(model, name, hookImage(repository, next), transaction, context);
        for (const secret of pullSecretsOf(next)) await transaction.ensure(secret, context.signal);
      },
      async after({ signal: limit }) {
        await syncPeerRelations(model, name, charm.info, limit);
        if (pullSecretsOf(next).length > 0) return;
        for (const unused of pullSecretsOf(record)) await model.kube.delete(unused, limit);
      },
    };
    const steps = [
      uploadStep(model, { charm, record: next, files: read.files }),
      ...changeSteps(application, 'Switch to the new charm', change, extras),
    ];
    return modelPlan(model, 'refresh', { steps, subject: name, cleanUp }, options);
  });
}

function runningOn(set: Workload, image: string): Workload {
  const { spec } = set.spec.template;
  const containers = spec.containers.map((one) => (one.name === OPERATOR_CONTAINER ? { ...one, image } : one));
  return withPod(set, { ...spec, containers });
}

/** Moves a podspec charm's operator to another base image, before it gets a charm that needs that one's Python. */
async function rebaseOperator(
  model: Model,
  application: string,
  image: string,
  transaction: Transaction,
  { signal, waitingFor }: StepContext,
): Promise<void> {
  const { kube } = model;
  const set = (await findOperator(model, application, signal))?.statefulSet;
  const old = set?.spec.template.spec.containers.find(({ name }) => name === OPERATOR_CONTAINER)?.image;
  if (!set || !old || old === image || hasOldLayout(set.spec.template.spec)) return;
  transaction.onRollback("the operator's new base image", async (limit) => {
    const restored = await rewrite(kube, set, (current) => runningOn(current, old), limit);
    await awaitPods(kube, restored, { signal: limit, rollingBack: true, waitingFor });
  });
  await awaitPods(kube, await rewrite(kube, set, (current) => runningOn(current, image), signal), {
    signal,
    waitingFor,
  });
}
