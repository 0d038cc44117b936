import { InputError } from '../../../../shared/common/errors.ts';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import { parseConfig } from '../../../../shared/common/models/config.ts';
import { checkName } from '../../../../shared/common/models/names.ts';
import { describeObject } from '../../../../shared/node/kube/objects.ts';
import { type ApplicationRecord, RECORD_FORMAT } from '../../../../shared/common/models/records.ts';
import { chooseStorage, type StorageChoices } from '../../../../shared/common/models/storage-choices.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import type { Run } from '../../runs/run.ts';
import { locateCharm } from '../charmhub/locate-charm.ts';
import type { PackedCharm } from '../charms/pack-charm.ts';
import { beginModelRun, checkingSignal, type OperationOptions } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { findOperator } from '../upgrade/read-operator.ts';
import { checkRecordSize, checkScale, listApplications, openOwnModel } from './application.ts';
import { runWithCharm, type Upload, uploadStep } from './charm-run.ts';
import { checkCharmFits, checkStorageFits } from './cluster-fit.ts';
import { refuseOthersClaims, refuseSharedNames } from './distinct-names.ts';
import { type GivenResources, type ReadResources, readResources } from './given-resources.ts';
import { settleStep } from './progress/settle.ts';
import { checkImage, checkResources, chooseResources } from './resources.ts';
import { checkStep, findSameApplication, startStep } from './start.ts';

export const UPDATE_STATUS_INTERVAL_MS = 5 * 60_000;
const SHORTEST_INTERVAL_MS = 1000;

export interface DeployRequest {
  /** The path of a .charm file, an unpacked one or a source tree; or a name on Charmhub. */
  charm: string;
  channel?: string;
  revision?: number;
  /** Default: the charm's. */
  name?: string;
  units?: number;
  /** As typed. The charm says which type each has. */
  config?: Record<string, string>;
  resources?: GivenResources;
  storage?: StorageChoices;
  /** The image that hooks run on. Default: Slipway's for the charm's base. */
  baseImage?: string;
  trust?: boolean;
  updateStatusIntervalMs?: number;
  retryHooks?: boolean;
}

type Settings = Omit<DeployRequest, 'charm'>;

export interface PlannedDeploy extends Upload {
  /** The model already has it, just so. */
  exists: boolean;
}

interface Checked extends Pick<ApplicationRecord, 'name' | 'config' | 'storage' | 'scale' | 'updateStatusIntervalMs'> {
  resources: ReadResources;
}

/** Mere leftovers are no obstacle: a deploy takes over those that are ours, and refuses the others by name. */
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
  const { name = info.name, baseImage } = request;
  checkName('application', name);
  if (baseImage !== undefined) checkImage('the base image', baseImage);
  const config = parseConfig(info.options, request.config ?? {});
  const storage = chooseStorage(info, request.storage ?? {});
  const resources = await readResources(info, request.resources ?? {}, signal);
  checkResources(info, resources.images);
  return { ...checkNumbers(request), name, config, storage, resources };
}

async function planChecked(
  model: Model,
  charm: PackedCharm,
  { resources: { images, files }, ...checked }: Checked,
  { trust = false, retryHooks = true, baseImage, origin }: Settings & Pick<ApplicationRecord, 'origin'>,
  signal: AbortSignal,
): Promise<PlannedDeploy> {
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
export async function planDeploy(
  model: Model,
  charm: PackedCharm,
  request: Settings & Pick<ApplicationRecord, 'origin'>,
  signal: AbortSignal,
): Promise<PlannedDeploy> {
  return planChecked(model, charm, await checkDeployRequest(charm.info, request, signal), request, signal);
}

/** Bad input is thrown before the run begins. The same deploy again changes nothing, and waits as the first did. */
export async function deployApplication(
  ref: ModelRef,
  request: DeployRequest,
  options: OperationOptions = {},
): Promise<Run> {
  checkNumbers(request);
  const signal = checkingSignal(options);
  const { path, origin, resources } = await locateCharm(request, signal);
  return runWithCharm(path, signal, async (charm) => {
    const checked = await checkDeployRequest(charm.info, { ...request, resources }, signal);
    const model = await openOwnModel(ref, signal);
    const planned = await planChecked(model, charm, checked, { ...request, origin }, signal);
    const { record } = planned;
    const steps = [
      checkStep(model, record),
      uploadStep(model, planned),
      startStep(model, record),
      settleStep(model, record.name, () => record.revision),
    ];
    return beginModelRun(model, 'deploy', steps, { timeoutMs: options.timeoutMs, subject: record.name });
  });
}
