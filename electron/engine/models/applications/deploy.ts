import { InputError } from '../../../../shared/common/errors.ts';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import { parseConfig } from '../../../../shared/common/models/config.ts';
import { checkName } from '../../../../shared/common/models/names.ts';
import type { RequestBody, RequestFor } from '../../../../shared/common/requests.ts';
import { describeObject } from '../../../../shared/node/kube/objects.ts';
import { type ApplicationRecord, RECORD_FORMAT } from '../../../../shared/common/models/records.ts';
import { chooseStorage } from '../../../../shared/common/models/storage-choices.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { locateCharm } from '../charmhub/locate-charm.ts';
import type { PackedCharm } from '../charms/pack-charm.ts';
import { modelPlan, checkingSignal } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { findOperator } from '../upgrade/read-operator.ts';
import { checkRecordSize, checkScale, listApplications, openOwnModel } from './application.ts';
import { planWithCharm, type Upload, uploadStep } from './charm-run.ts';
import { checkCharmFits, checkStorageFits } from './cluster-fit.ts';
import { refuseOthersClaims, refuseSharedNames } from './distinct-names.ts';
import { type ReadResources, readResources } from './given-resources.ts';
import { settleStep } from './progress/settle.ts';
import { checkImage, checkResources, chooseResources } from './resources.ts';
import { checkStep, findSameApplication, startStep } from './start.ts';

export const UPDATE_STATUS_INTERVAL_MS = 5 * 60_000;
const SHORTEST_INTERVAL_MS = 1000;

/** From a request, or from an application of a bundle. */
type Settings = Omit<RequestBody<'deploy'>, 'operation' | 'charm'>;

export interface PreparedDeploy extends Upload {
  /** The model already has this application, with the same charm and settings. */
  exists: boolean;
}

interface Checked extends Pick<ApplicationRecord, 'name' | 'config' | 'storage' | 'scale' | 'updateStatusIntervalMs'> {
  resources: ReadResources;
}

/** Only an operator's StatefulSet is refused here. A deploy adopts our other leftovers, and refuses anyone else's. */
async function refuseOtherOperator(model: Model, name: string, signal: AbortSignal): Promise<void> {
  const found = await findOperator(model, name, signal);
  if (!found) return;
  throw new InputError('application-exists', `${describeObject(found.statefulSet)} already exists in the model.`, {
    remedy: 'Give the application another name.',
  });
}

function checkNumbers({
  units = 1,
  updateStatusIntervalMs = UPDATE_STATUS_INTERVAL_MS,
}: Settings): Pick<Checked, 'scale' | 'updateStatusIntervalMs'> {
  checkScale(units);
  if (Number.isInteger(updateStatusIntervalMs) && updateStatusIntervalMs >= SHORTEST_INTERVAL_MS)
    return { scale: units, updateStatusIntervalMs };
  throw new InputError('usage', 'update-status cannot run that often.', { remedy: 'Give an interval of 1s or more.' });
}

/** The checks that need no cluster. */
export async function checkDeployRequest(info: CharmInfo, request: Settings, signal?: AbortSignal): Promise<Checked> {
  const { application: name = info.name, baseImage } = request;
  checkName('application', name);
  if (baseImage !== undefined) checkImage('the base image', baseImage);
  const config = parseConfig(info.options, request.config ?? {});
  const storage = chooseStorage(info, request.storage ?? {});
  const resources = await readResources(info, request.resources ?? {}, signal);
  checkResources(info, resources.images);
  return { ...checkNumbers(request), name, config, storage, resources };
}

async function prepareChecked(
  model: Model,
  charm: PackedCharm,
  { resources: { images, files }, ...checked }: Checked,
  { trust = false, retryHooks = true, baseImage, origin }: Settings & Pick<ApplicationRecord, 'origin'>,
  signal: AbortSignal,
): Promise<PreparedDeploy> {
  const { info, sha256 } = charm;
  const wanted: ApplicationRecord = {
    ...checked,
    format: RECORD_FORMAT,
    revision: 1,
    life: 'alive',
    charm: { sha256, modifiedVersion: 0, info },
    resources: chooseResources(info, images, model.images.repository),
    files,
    baseImage,
    origin,
    trust,
    retryHooks,
    resolutions: {},
    force: false,
  };
  checkRecordSize(wanted);
  const existing = await findSameApplication(model, wanted, signal);
  if (!existing) {
    await refuseOtherOperator(model, wanted.name, signal);
    refuseSharedNames(model, wanted, await listApplications(model, signal));
    await refuseOthersClaims(model, wanted, signal);
    await checkCharmFits(model, wanted, signal);
    await checkStorageFits(model, wanted, signal);
  }
  return { charm, files, record: existing ?? wanted, exists: existing !== undefined };
}

/** Throws all that a deploy would refuse, and changes nothing. */
export async function prepareDeploy(
  model: Model,
  charm: PackedCharm,
  request: Settings & Pick<ApplicationRecord, 'origin'>,
  signal: AbortSignal,
): Promise<PreparedDeploy> {
  return prepareChecked(model, charm, await checkDeployRequest(charm.info, request, signal), request, signal);
}

/** The steps that a deploy and a bundle share. `coming`: all the applications that the run is about to make. */
export function deploySteps(model: Model, prepared: PreparedDeploy, coming?: ApplicationRecord[]): Step[] {
  return [checkStep(model, prepared.record), uploadStep(model, prepared, coming), startStep(model, prepared.record)];
}

/** The same deploy again changes nothing, and waits as the first did. */
export async function planDeploy(request: RequestFor<'deploy'>, options: PlanOptions): Promise<Plan> {
  checkNumbers(request);
  const signal = checkingSignal(options);
  const { path, origin, resources } = await locateCharm(request, signal);
  return planWithCharm(path, signal, async (charm, cleanUp) => {
    const checked = await checkDeployRequest(charm.info, { ...request, resources }, signal);
    const model = await openOwnModel(request.ref, signal);
    const prepared = await prepareChecked(model, charm, checked, { ...request, origin }, signal);
    const { name, revision } = prepared.record;
    const steps = [...deploySteps(model, prepared), settleStep(model, name, () => revision)];
    return modelPlan(model, 'deploy', { steps, subject: name, cleanUp }, options);
  });
}
