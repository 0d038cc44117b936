// The claims that hold a charm's storage: what they are called, whose they are, and whether they are in use.
import { createHash } from 'node:crypto';
import { CREATOR_LABEL, hasLabels, inAnyScheme, isOperatorOf } from './labels.ts';
import { unitName } from '../../common/models/names.ts';
import type { Pod, Workload } from '../kube/workloads.ts';
import { APPLICATION_LABEL, type ApplicationRecord } from '../../common/models/records.ts';
import { type ClaimNamer, type StorageInstance, storageInstances } from '../../common/models/storage.ts';
import type { VolumeView } from '../../common/models/views.ts';
import { type Claim, type KubeObject, type Metadata, VOLUME_CLAIM } from '../kube/objects.ts';

/** A template's name is also a volume's, which has at most 63 characters, and the id takes 9. */
const MAX_STEM = 54;

type Marked = { metadata: Metadata };

/** Otherwise all its pods share one claim for each storage. */
export function hasClaimPerUnit({ charm: { info } }: ApplicationRecord): boolean {
  return info.layout === 'sidecar' || info.deployment.type === 'stateful';
}

/** Juju's `APP-STORAGE-ID`, which charms search for. The id is derived, so a later deploy finds kept claims. */
function currentName(application: string, { name, index }: StorageInstance): string {
  const stem = `${application}-${name.toLowerCase().replaceAll('_', '-')}`.slice(0, MAX_STEM);
  return `${stem}-${createHash('sha256').update(`${application}/${name}/${index}`).digest('hex').slice(0, 8)}`;
}

/** Claims as Slipway 0.1 named them. Two applications could arrive at one such name. */
export function plainName(record: ApplicationRecord, { volume }: StorageInstance): string {
  return hasClaimPerUnit(record) ? volume : `${record.name}-${volume}`;
}

function storageOf({ metadata: { labels } }: Marked): string | undefined {
  return inAnyScheme(labels, 'storage');
}

function claimTemplatesOf(set: KubeObject | undefined): Marked[] {
  return ((set as Workload | undefined)?.spec.volumeClaimTemplates ?? []) as Marked[];
}

/** A StatefulSet's claims are `TEMPLATE-SET-N`. Eight digits are an id, never a unit's number. */
function splitClaimName(claim: string, set: string): { template: string; unit: number } | undefined {
  const [, start = '', number] = /^(.+)-(\d{1,7})$/.exec(claim) ?? [];
  return start.endsWith(`-${set}`) ? { template: start.slice(0, -set.length - 1), unit: Number(number) } : undefined;
}

/** Whose volume a claim is. An operator's own claim is only a cache, and so is nobody's volume. */
export function applicationOfClaim(claim: KubeObject): string | undefined {
  const { [APPLICATION_LABEL]: application, [CREATOR_LABEL]: creator } = claim.metadata.labels ?? {};
  return isOperatorCache(claim) ? undefined : (application ?? creator);
}

export function isVolume(object: KubeObject): boolean {
  return object.kind === VOLUME_CLAIM.kind && applicationOfClaim(object) !== undefined;
}

export function isOperatorCache(claim: KubeObject): boolean {
  const application = claim.metadata.labels?.[APPLICATION_LABEL];
  return !!application && isOperatorOf(application, claim);
}

/** The name of the claim's template, or its own name if it is shared. */
function stemOf({ metadata: { name } }: KubeObject, record: ApplicationRecord): string | undefined {
  return hasClaimPerUnit(record) ? splitClaimName(name, record.name)?.template : name;
}

/** A storage keeps the name that its StatefulSet, or else its claims, already have, since its data is under it. */
export function claimNamer(
  record: ApplicationRecord,
  set?: KubeObject,
  claims: readonly KubeObject[] = [],
): ClaimNamer {
  const templates = claimTemplatesOf(set);
  const own = claims.filter((claim) => applicationOfClaim(claim) === record.name);
  return (instance) => {
    const plain = plainName(record, instance);
    const isPlain =
      templates.length > 0
        ? templates.some(({ metadata }) => metadata.name === plain)
        : own.some((claim) => storageOf(claim) === instance.name && stemOf(claim, record) === plain);
    return isPlain ? plain : currentName(record.name, instance);
  };
}

/** Whether the application has a use for the claim, even if no pod mounts it at this moment. */
export function isWanted(claim: KubeObject, record: ApplicationRecord | undefined): boolean {
  if (record?.life !== 'alive' || applicationOfClaim(claim) !== record.name) return false;
  // Only the charm knows what it made a claim of its own for.
  if (!hasLabels(claim, { [APPLICATION_LABEL]: record.name })) return true;
  const unit = hasClaimPerUnit(record) ? splitClaimName(claim.metadata.name, record.name)?.unit : undefined;
  const names = storageInstances(record).flatMap((one) => [currentName(record.name, one), plainName(record, one)]);
  return names.includes(stemOf(claim, record) ?? '') && (unit === undefined || unit < record.scale);
}

/** Leaves out pods that are terminating. */
export function podsMounting({ metadata: { name } }: KubeObject, pods: readonly Pod[]): Pod[] {
  const mounts = ({ persistentVolumeClaim }: Record<string, unknown>): boolean =>
    (persistentVolumeClaim as { claimName: string } | undefined)?.claimName === name;
  return pods.filter(({ metadata, spec }) => !metadata.deletionTimestamp && spec.volumes?.some(mounts));
}

export function sizeOf({ spec, status }: Claim): string {
  return status?.capacity?.storage ?? spec.resources?.requests?.storage ?? '';
}

/** The applications' volumes among `claims`, by unit. */
export function volumeViews(
  claims: readonly Claim[],
  pods: readonly Pod[],
  records: readonly ApplicationRecord[],
): VolumeView[] {
  return claims
    .flatMap((claim): VolumeView[] => {
      const { metadata, spec, status } = claim;
      const application = applicationOfClaim(claim);
      if (!application) return [];
      const storage = storageOf(claim);
      const number = storage === undefined ? undefined : splitClaimName(metadata.name, application)?.unit;
      const record = records.find(({ name }) => name === application);
      return [
        {
          claim: metadata.name,
          uid: metadata.uid ?? '',
          application,
          storage: storage ?? metadata.name,
          unit: number === undefined ? application : unitName(application, number),
          size: sizeOf(claim),
          storageClass: spec.storageClassName,
          bound: status?.phase === 'Bound',
          kept: !isWanted(claim, record) && podsMounting(claim, pods).length === 0,
        },
      ];
    })
    .sort((a, b) => `${a.unit} ${a.claim}`.localeCompare(`${b.unit} ${b.claim}`, 'en', { numeric: true }));
}
