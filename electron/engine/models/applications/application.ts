// Finds an application, and changes its record, which is its desired state.
import { isDeepStrictEqual } from 'node:util';
import { UNITS } from '../../../../shared/common/counts.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import { checkName } from '../../../../shared/common/models/names.ts';
import { type ApplicationRecord, RECORDS } from '../../../../shared/common/models/records.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import { reference, SECRET } from '../../../../shared/node/kube/objects.ts';
import { listRecords, readRecord, type RecordAddress, updateRecord } from '../../../../shared/node/juju/records.ts';
import { type Model, openModel, refuseJujuModel } from '../open-model.ts';

/** A Secret holds 1 MiB. */
const MAX_RECORD_BYTES = 900 * 1024;

export interface Application {
  model: Model;
  record: ApplicationRecord;
}

export function recordAddress(model: Model, name: string): RecordAddress<'application'> {
  return { namespace: model.name, type: 'application', name: RECORDS.application.name(name) };
}

/** The record's uid, which tells an application from a later one of the same name. `undefined` with no record. */
export async function recordUid(model: Model, name: string, signal: AbortSignal): Promise<string | undefined> {
  return (await model.kube.find(reference(SECRET, RECORDS.application.name(name), model.name), signal))?.metadata.uid;
}

export function noSuchApplication(model: Model, name: string, known: readonly string[] = []): InputError {
  const message = `The model "${model.name}" has no application "${name}".${suggestion(name, known)}`;
  return new InputError('no-such-application', message, {
    remedy: `\`slipway model status ${model.name}\` shows its applications.`,
  });
}

export function listApplications(
  { kube, name }: Pick<Model, 'kube' | 'name'>,
  signal: AbortSignal,
): Promise<ApplicationRecord[]> {
  return listRecords(kube, { namespace: name, type: 'application' }, signal);
}

export function applicationAmong(model: Model, records: readonly ApplicationRecord[], name: string): ApplicationRecord {
  const record = records.find((one) => one.name === name);
  if (record) return record;
  const known = records.map((one) => one.name);
  throw noSuchApplication(model, name, known);
}

export function refuseDying({ name, life }: ApplicationRecord): void {
  if (life === 'alive') return;
  throw new InputError('application-dying', `"${name}" is being removed.`, {
    remedy: `\`slipway app remove ${name}\` finishes that.`,
  });
}

export function checkScale(units: number): void {
  if (Number.isInteger(units) && units >= 0 && units <= UNITS.max) return;
  throw new InputError('invalid-scale', `An application cannot have ${units} units.`, {
    remedy: `Give a whole number from 0 to ${UNITS.max}.`,
  });
}

export function checkRecordSize(record: ApplicationRecord): void {
  if (Buffer.byteLength(JSON.stringify(record)) <= MAX_RECORD_BYTES) return;
  const message = `The configuration and the charm's description come to over ${MAX_RECORD_BYTES / 1024} KiB, the limit.`;
  throw new InputError('invalid-config', message, { remedy: 'Shorten the longest values. Nothing was changed.' });
}

export async function openOwnModel(ref: ModelRef, signal: AbortSignal): Promise<Model> {
  const model = await openModel(ref, signal);
  refuseJujuModel(model);
  return model;
}

export async function openApplication(ref: ModelRef, name: string, signal: AbortSignal): Promise<Application> {
  checkName('application', name);
  const model = await openOwnModel(ref, signal);
  const record = await readRecord(model.kube, recordAddress(model, name), signal);
  return { model, record: record ?? applicationAmong(model, await listApplications(model, signal), name) };
}

export type Change = (record: ApplicationRecord) => Partial<ApplicationRecord>;

/** Compares as stored JSON, where a key with the value `undefined` is absent. */
export function isSameRecord(one: object, other: object): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(one)), JSON.parse(JSON.stringify(other)));
}

/** A change that changes nothing keeps the revision, so no hook runs for it. */
export function changed(record: ApplicationRecord, change: Change): ApplicationRecord {
  const next = { ...record, ...change(record) };
  checkRecordSize(next);
  return isSameRecord(next, record) ? record : { ...next, revision: record.revision + 1 };
}

export async function changeApplication(
  model: Model,
  name: string,
  change: Change,
  signal: AbortSignal,
): Promise<ApplicationRecord> {
  const record = await updateRecord(model.kube, recordAddress(model, name), (old) => changed(old, change), signal);
  if (!record) throw noSuchApplication(model, name);
  return record;
}
