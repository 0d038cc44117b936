import { InputError } from '../../../shared/errors.ts';
import { parseConfig } from '../../../shared/models/config.ts';
import { checkName } from '../../../shared/models/names.ts';
import { type ApplicationRecord, RECORD_FORMAT } from '../../../shared/models/records.ts';
import type { ModelRef } from '../../../shared/models/views.ts';
import { readRecord } from '../../kube/records.ts';
import type { Run } from '../../runs/run.ts';
import { beginModelRun } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { describeObject } from '../removal.ts';
import { findOperator } from '../upgrade/read-operator.ts';
import {
  checkingSignal,
  checkRecordSize,
  checkScale,
  isSameRecord,
  openOwnModel,
  type OperationOptions,
  recordAddress,
  refuseDying,
} from './application.ts';
import { runWithCharm, uploadStep } from './charm-run.ts';
import { checkStep, operatorStep } from './create-operator.ts';
import { checkResources, chooseResources, type Resources } from './resources.ts';
import { settleStep } from './settle.ts';

const UPDATE_STATUS_INTERVAL_MS = 5 * 60_000;
const SHORTEST_INTERVAL_MS = 1000;

export interface DeployRequest {
  /** The path of a .charm file, an unpacked one or a source tree. */
  charm: string;
  /** Default: the charm's. */
  name?: string;
  units?: number;
  /** As typed. The charm says which type each has. */
  config?: Record<string, string>;
  resources?: Resources;
  trust?: boolean;
  updateStatusIntervalMs?: number;
  retryHooks?: boolean;
}

function refuseDifferent(existing: ApplicationRecord, wanted: ApplicationRecord): void {
  refuseDying(existing);
  const essence = ({ revision, resolutions, charm, ...rest }: ApplicationRecord): object => ({
    ...rest,
    charm: charm.sha256,
  });
  if (isSameRecord(essence(existing), essence(wanted))) return;
  throw new InputError(
    'application-exists',
    `There is already an application "${wanted.name}", with another charm or other settings.`,
    {
      remedy: 'Give this one another name, or change that one with `slipway app config`, `scale` or `refresh`.',
    },
  );
}

/** Mere leftovers are no obstacle: a deploy takes over those that are ours, and refuses the others by name. */
async function refuseOtherOperator(model: Model, name: string, signal: AbortSignal): Promise<void> {
  const found = await findOperator(model, name, signal);
  if (!found) return;
  throw new InputError('application-exists', `${describeObject(found.statefulSet)} already exists in the model.`, {
    remedy: 'Give the application another name.',
  });
}

/** Bad input is thrown before the run begins. The same deploy again changes nothing, and waits as the first did. */
export async function deployApplication(
  ref: ModelRef,
  request: DeployRequest,
  options: OperationOptions = {},
): Promise<Run> {
  const { units = 1, resources = {}, trust = false, retryHooks = true } = request;
  const { updateStatusIntervalMs = UPDATE_STATUS_INTERVAL_MS } = request;
  checkScale(units);
  if (!Number.isInteger(updateStatusIntervalMs) || updateStatusIntervalMs < SHORTEST_INTERVAL_MS)
    throw new InputError('usage', 'update-status cannot run that often.', {
      remedy: 'Give an interval of 1s or more.',
    });
  const signal = checkingSignal(options);

  return runWithCharm(request.charm, signal, async (charm) => {
    const { info, sha256 } = charm;
    const name = request.name ?? info.name;
    checkName('application', name);
    const config = parseConfig(info.options, request.config ?? {});
    checkResources(info, resources);

    const model = await openOwnModel(ref, signal);
    const wanted: ApplicationRecord = {
      format: RECORD_FORMAT,
      name,
      revision: 1,
      life: 'alive',
      charm: { sha256, modifiedVersion: 0, info },
      config,
      resources: chooseResources(info, resources, model.images.repository),
      files: {},
      storage: {},
      scale: units,
      trust,
      updateStatusIntervalMs,
      retryHooks,
      resolutions: {},
      force: false,
    };
    checkRecordSize(wanted);
    const existing = await readRecord(model.kube, recordAddress(model, name), signal);
    if (existing) refuseDifferent(existing, wanted);
    else await refuseOtherOperator(model, name, signal);
    const record = existing ?? wanted;
    const steps = [
      checkStep(model, record),
      uploadStep(model, charm),
      operatorStep(model, record, !existing),
      settleStep(model, name, () => record.revision),
    ];
    return beginModelRun(model, 'deploy', steps, { timeoutMs: options.timeoutMs, subject: name });
  });
}
