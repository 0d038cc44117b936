// Reads and writes the records of shared/common/models/records.ts.
import type * as z from 'zod/mini';
import { messageOf, SlipwayError } from '../../common/errors.ts';
import { parseJson } from '../../common/json.ts';
import { MADE_BY, selectorText } from './labels.ts';
import { applicationOf, unitNumber } from '../../common/models/names.ts';
import {
  APPLICATION_LABEL,
  ApplicationRecord,
  ApplicationStatusRecord,
  RECORD_FORMAT,
  RECORD_KEY,
  RECORD_LABEL,
  RECORDS,
  TaskRecord,
  UnitStatusRecord,
} from '../../common/models/records.ts';
import { ignoreStatus, type Kube, type Selectors } from '../kube/client.ts';
import {
  type DataObject,
  type Kind,
  type KubeObject,
  type Manifest,
  reference,
  secretData,
  textIn,
} from '../kube/objects.ts';
import { watchKind, type WatchRequest } from '../kube/watch.ts';

export interface Records {
  application: ApplicationRecord;
  'application-status': ApplicationStatusRecord;
  'unit-status': UnitStatusRecord;
  task: TaskRecord;
}
export type RecordType = keyof Records;

const SCHEMAS: { [Type in RecordType]: z.ZodMiniType<Records[Type]> } = {
  application: ApplicationRecord,
  'application-status': ApplicationStatusRecord,
  'unit-status': UnitStatusRecord,
  task: TaskRecord,
};

export interface RecordAddress<Type extends RecordType = RecordType> {
  namespace: string;
  type: Type;
  /** The object's name, from `RECORDS[type].name`. */
  name: string;
  /** For `updateRecord`: a later object of that name counts as none. */
  uid?: string;
}

export interface RecordQuery<Type extends RecordType> {
  namespace: string;
  type: Type;
  /** When absent, the records of every application. */
  application?: string;
  /** Called for a broken watch, and for a record that cannot be read. */
  onProblem?: (message: string) => void;
}

function referenceTo({ namespace, type, name }: RecordAddress): KubeObject {
  return reference({ apiVersion: 'v1', kind: RECORDS[type].kind }, name, namespace);
}

function placeOf(type: RecordType, record: Records[RecordType]): { application: string; name: string } {
  if ('unit' in record) {
    const application = applicationOf(record.unit);
    return { application, name: RECORDS.task.name(application, record.id) };
  }
  const application = applicationOf(record.name);
  if (type === 'unit-status') return { application, name: RECORDS[type].name(application, unitNumber(record.name)) };
  return { application, name: RECORDS[type === 'application' ? type : 'application-status'].name(application) };
}

/** The Secret or ConfigMap that holds a record. */
export function recordObject<Type extends RecordType>(namespace: string, type: Type, record: Records[Type]): Manifest {
  const { application, name } = placeOf(type, record);
  const { kind } = RECORDS[type];
  const labels = { ...MADE_BY, [RECORD_LABEL]: type, [APPLICATION_LABEL]: application };
  const texts = { [RECORD_KEY]: JSON.stringify(record) };
  return {
    apiVersion: 'v1',
    kind,
    metadata: { name, namespace, labels },
    data: kind === 'Secret' ? secretData(texts) : texts,
  };
}

export function parseRecord<Type extends RecordType>(type: Type, object: DataObject): Records[Type] {
  return parseStored(SCHEMAS[type], object);
}

export function parseStored<Stored>(schema: z.ZodMiniType<Stored>, object: DataObject): Stored {
  const where = `${object.kind} "${object.metadata.name}"`;
  const damaged = (why: string): SlipwayError =>
    new SlipwayError('record-damaged', `${where} is damaged: ${why}.`, {
      remedy: 'Restore it from a backup, or delete it.',
    });
  const data = parseJson(textIn(object, RECORD_KEY)) as { format?: unknown } | null | undefined;
  if (data === undefined) throw damaged(`${RECORD_KEY} is not JSON`);
  if (typeof data?.format === 'number' && data.format > RECORD_FORMAT) {
    throw new SlipwayError('state-too-new', `${where} was written by a newer Slipway (format ${data.format}).`, {
      remedy: 'Use that newer Slipway, and upgrade the operators with it.',
    });
  }
  const parsed = schema.safeParse(data);
  if (!parsed.success) throw damaged(`"${parsed.error.issues[0]?.path.join('.')}" is missing or wrong`);
  return parsed.data;
}

export async function readRecord<Type extends RecordType>(
  kube: Kube,
  address: RecordAddress<Type>,
  signal?: AbortSignal,
): Promise<Records[Type] | undefined> {
  const object = await kube.find<DataObject>(referenceTo(address), signal);
  return object && parseRecord(address.type, object);
}

/** Creates or overwrites. Labels that others put on the object stay. */
export async function writeRecord<Type extends RecordType>(
  kube: Kube,
  namespace: string,
  type: Type,
  record: Records[Type],
  signal?: AbortSignal,
): Promise<void> {
  const object = recordObject(namespace, type, record);
  if (await kube.patch(object, object, '', signal).catch(ignoreStatus(404))) return;
  if (!(await kube.createIfAbsent(object, signal))) await kube.patch(object, object, '', signal);
}

/** Changes a record without losing a concurrent change. `undefined` if there is none: it is never made again. */
export async function updateRecord<Type extends RecordType>(
  kube: Kube,
  address: RecordAddress<Type>,
  change: (record: Records[Type]) => Records[Type],
  signal?: AbortSignal,
): Promise<Records[Type] | undefined> {
  for (;;) {
    const object = await kube.find<DataObject>(referenceTo(address), signal);
    if (!object || (address.uid && address.uid !== object.metadata.uid)) return undefined;
    const record = change(parseRecord(address.type, object));
    const { data } = recordObject(address.namespace, address.type, record);
    const patch = { metadata: { resourceVersion: object.metadata.resourceVersion }, data };
    if (await kube.patch(object, patch, '', signal).catch(ignoreStatus(404, 409))) return record;
  }
}

export function deleteRecord(kube: Kube, address: RecordAddress, signal?: AbortSignal): Promise<void> {
  return kube.delete(referenceTo(address), signal);
}

function kindOf({ type, application }: RecordQuery<RecordType>): Kind & Selectors {
  const labels = { [RECORD_LABEL]: type, ...(application && { [APPLICATION_LABEL]: application }) };
  return { apiVersion: 'v1', kind: RECORDS[type].kind, labelSelector: selectorText(labels) };
}

export async function listRecords<Type extends RecordType>(
  kube: Kube,
  query: RecordQuery<Type>,
  signal?: AbortSignal,
): Promise<Records[Type][]> {
  const { items } = await kube.list<DataObject>(kindOf(query), query.namespace, signal);
  return items.map((object) => parseRecord(query.type, object));
}

/** While a record cannot be read the listener is not called, since leaving it out would look like its deletion. */
export function watchParsed<Parsed>(
  kube: Kube,
  request: WatchRequest,
  parse: (objects: DataObject[]) => Parsed,
  listener: (parsed: Parsed) => void,
  signal: AbortSignal,
): void {
  const update = (objects: DataObject[]): void => {
    let parsed: Parsed;
    try {
      parsed = parse(objects);
    } catch (error) {
      return request.onProblem?.(error instanceof SlipwayError ? `${error.message} ${error.remedy}` : messageOf(error));
    }
    listener(parsed);
  };
  watchKind(kube, request, update, signal);
}

export function watchRecords<Type extends RecordType>(
  kube: Kube,
  query: RecordQuery<Type>,
  listener: (records: Records[Type][]) => void,
  signal: AbortSignal,
): void {
  const { namespace, type, onProblem } = query;
  const parse = (objects: DataObject[]): Records[Type][] => objects.map((object) => parseRecord(type, object));
  watchParsed(kube, { ...kindOf(query), namespace, onProblem }, parse, listener, signal);
}
