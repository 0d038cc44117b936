import { InputError } from '../../../../shared/common/errors.ts';
import { applicationOf, checkName } from '../../../../shared/common/models/names.ts';
import type { UnitStatusRecord } from '../../../../shared/common/models/records.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import { listRecords } from '../../../../shared/node/juju/records.ts';
import { type Application, openApplication } from './application.ts';

export interface Unit extends Application {
  unit: UnitStatusRecord;
}

/** `name` is `web/0` or `web/leader`. */
export async function openUnit(ref: ModelRef, name: string, signal: AbortSignal): Promise<Unit> {
  const wantsLeader = name.endsWith('/leader');
  if (!wantsLeader) checkName('unit', name);
  const { model, record } = await openApplication(ref, applicationOf(name), signal);
  const query = { namespace: model.name, application: record.name };
  const [units, [status]] = await Promise.all([
    listRecords(model.kube, { ...query, type: 'unit-status' }, signal),
    listRecords(model.kube, { ...query, type: 'application-status' }, signal),
  ]);
  const unit = units.find((one) => one.name === (wantsLeader ? status?.leader : name));
  if (unit) return { model, record, unit };
  throw new InputError(
    'no-such-unit',
    wantsLeader ? `"${record.name}" has no leader now.` : `There is no unit ${name}.`,
    {
      remedy:
        units.length > 0
          ? `Its units are: ${units.map((one) => one.name).join(', ')}.`
          : `"${record.name}" has no units.`,
    },
  );
}
