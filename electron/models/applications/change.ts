// Configure and scale: a change to an application's record, then a wait until its units have followed.
import { optionNamed, parseConfig } from '../../../shared/models/config.ts';
import type { ModelRef } from '../../../shared/models/views.ts';
import type { Run, Step } from '../../runs/run.ts';
import { beginModelRun } from '../model-run.ts';
import { requireRights } from '../rights.ts';
import { Transaction } from '../transaction.ts';
import {
  type Application,
  type Change,
  changeApplication,
  changed,
  checkingSignal,
  checkScale,
  openApplication,
  type OperationOptions,
  refuseDying,
} from './application.ts';
import { rightsToTrust } from './create-operator.ts';
import { applicationOwner, OperatorObjects } from './operator-objects.ts';
import { settleStep } from './settle.ts';

export interface ConfigureRequest {
  /** As typed. The charm says which type each has. */
  set?: Record<string, string>;
  /** Options to put back to their defaults. */
  reset?: readonly string[];
  /** Gives trust. Nothing takes it away, since what a trusted charm has made would keep its rights. */
  trust?: boolean;
}

/** Tries the change on the record as it is now, so that bad input is thrown before any run begins. */
export function changeSteps({ model, record }: Application, title: string, change: Change): Step[] {
  const { name } = record;
  const whileAlive: Change = (current) => {
    refuseDying(current);
    return change(current);
  };
  const gainsTrust = changed(record, whileAlive).trust && !record.trust;
  let { revision } = record;
  const step: Step = {
    id: 'change',
    title,
    async run({ signal, resources }): Promise<void> {
      const transaction = resources.use(new Transaction(model.kube, applicationOwner(model, name)));
      if (gainsTrust) {
        await requireRights(model.kube, rightsToTrust(model, name), signal);
        for (const object of new OperatorObjects(model, name).trust()) await transaction.ensure(object, signal);
      }
      ({ revision } = await changeApplication(model, name, whileAlive, signal));
      transaction.commit();
    },
  };
  return [step, settleStep(model, name, () => revision)];
}

export async function configureApplication(
  ref: ModelRef,
  name: string,
  request: ConfigureRequest,
  options: OperationOptions = {},
): Promise<Run> {
  const { set = {}, reset = [] } = request;
  const application = await openApplication(ref, name, checkingSignal(options));
  const steps = changeSteps(application, 'Change the configuration', ({ charm, config, trust }) => {
    for (const option of reset) optionNamed(charm.info.options, option);
    const kept = Object.entries(config).filter(([option]) => !reset.includes(option));
    return {
      config: { ...Object.fromEntries(kept), ...parseConfig(charm.info.options, set) },
      trust: trust || request.trust === true,
    };
  });
  return beginModelRun(application.model, 'configure', steps, { timeoutMs: options.timeoutMs, subject: name });
}

export async function scaleApplication(
  ref: ModelRef,
  name: string,
  units: number,
  options: OperationOptions = {},
): Promise<Run> {
  checkScale(units);
  const application = await openApplication(ref, name, checkingSignal(options));
  const steps = changeSteps(application, `Ask for ${units} ${units === 1 ? 'unit' : 'units'}`, () => ({
    scale: units,
  }));
  return beginModelRun(application.model, 'scale', steps, { timeoutMs: options.timeoutMs, subject: name });
}
