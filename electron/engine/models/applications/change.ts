// A change to an application's record, then a wait until its units have followed.
import { optionNamed, parseConfig } from '../../../../shared/common/models/config.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { readRecord } from '../../../../shared/node/juju/records.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import { modelPlan, checkingSignal } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { requireRights } from '../../../../shared/node/kube/rights.ts';
import { Transaction } from '../transaction.ts';
import {
  type Application,
  type Change,
  changeApplication,
  changed,
  openApplication,
  recordAddress,
  refuseDying,
} from './application.ts';
import { layoutOf } from './objects/layouts.ts';
import { applicationOwner } from './objects/manifests.ts';
import { settleStep } from './progress/settle.ts';
import { reconcileSidecar } from './progress/reconcile-sidecar.ts';
import { rightsToTrust } from './start.ts';

const LAST_LOOK_MS = 3000;

export interface Extras {
  /** Whatever this adds to the transaction is rolled back unless the record's change is stored. */
  before?: (transaction: Transaction, context: StepContext) => Promise<void>;
  after?: (context: StepContext) => Promise<void>;
}

/** A write that was cancelled or got no response may still have been made. The objects that it needs must then stay. */
async function wasStored(model: Model, name: string, change: Change): Promise<boolean> {
  const stored = await readRecord(model.kube, recordAddress(model, name), AbortSignal.timeout(LAST_LOOK_MS));
  return stored !== undefined && changed(stored, change) === stored;
}

/** Tries the change on the record as it is now, so that bad input is thrown before any run begins. */
export function changeSteps(
  { model, record }: Application,
  title: string,
  change: Change,
  extras: Extras = {},
): Step[] {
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
    async run(context): Promise<void> {
      const { signal, resources } = context;
      const transaction = resources.use(new Transaction(model.kube, applicationOwner(model, name)));
      if (gainsTrust) {
        const layout = layoutOf(model, record);
        await requireRights(model.kube, rightsToTrust(layout), signal);
        for (const object of layout.trust) await transaction.ensure(object, signal);
      }
      await extras.before?.(transaction, context);
      try {
        ({ revision } = await changeApplication(model, name, whileAlive, signal));
      } catch (error) {
        if (await wasStored(model, name, whileAlive).catch(() => false)) transaction.commit();
        throw error;
      }
      transaction.commit();
      await extras.after?.(context);
      if (record.charm.info.layout === 'sidecar') await reconcileSidecar(model, name, signal);
    },
  };
  return [step, settleStep(model, name, () => revision)];
}

export async function planConfigure(request: RequestFor<'configure'>, options: PlanOptions): Promise<Plan> {
  const { ref, application: name, set, reset = [] } = request;
  const application = await openApplication(ref, name, checkingSignal(options));
  const steps = changeSteps(application, 'Change the configuration', ({ charm, config, trust }) => {
    for (const option of reset) optionNamed(charm.info.options, option);
    const kept = Object.entries(config).filter(([option]) => !reset.includes(option));
    return {
      config: { ...Object.fromEntries(kept), ...parseConfig(charm.info.options, set) },
      trust: trust || request.trust === true,
    };
  });
  return modelPlan(application.model, 'configure', { steps, subject: name }, options);
}
