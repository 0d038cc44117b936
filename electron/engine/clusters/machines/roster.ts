// A cluster's Machines as its system last had them, kept in a file so that listing them needs no system.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { HOST_ROLES } from '../../../../shared/common/answers.ts';
import { CONTROL_PLANE_LABEL } from '../../../../shared/node/kube/cluster-api.ts';
import { StoredFormat } from '../../../../shared/node/storage/stored.ts';
import type { ClusterStore } from '../store.ts';
import { type CapiObject, type ClusterView, poolName } from '../view/view.ts';

const text = z.optional(z.string());
const Roster = z.object({
  machines: z.array(
    z.object({
      name: z.string(),
      role: z.enum(HOST_ROLES),
      pool: text,
      zone: text,
      host: text,
      instance: text,
      node: text,
      version: text,
      isDeleting: z.boolean(),
    }),
  ),
  /** The addresses of the hosts that were let go uncleaned. */
  abandoned: z.array(z.string()),
});
export type Roster = z.infer<typeof Roster>;
export type RosterEntry = Roster['machines'][number];

const rosters = new StoredFormat(1, Roster);
const fileOf = (store: ClusterStore): string => join(store.folder, 'machines.json');

export function abandonedHosts({ infrastructure }: ClusterView): string[] {
  return (infrastructure?.spec?.usedHosts ?? []).filter(({ abandoned }) => abandoned).map(({ address }) => address);
}

export function rosterOf(view: ClusterView, hasHosts: boolean): Roster {
  const pools = new Map(view.pools.flatMap((pool) => view.machinesOf(pool).map((one) => [one, poolName(pool)])));
  function entryOf(machine: CapiObject): RosterEntry {
    const { metadata, spec, status } = machine;
    const place = hasHosts ? view.referredTo(spec.infrastructureRef)?.spec : undefined;
    return {
      name: metadata.name,
      role: metadata.labels?.[CONTROL_PLANE_LABEL] === undefined ? 'worker' : 'control-plane',
      pool: place?.pool ?? pools.get(machine),
      zone: spec.failureDomain,
      host: place?.address,
      instance: spec.providerID,
      node: status?.nodeRef?.name,
      version: spec.version,
      isDeleting: metadata.deletionTimestamp !== undefined,
    };
  }
  return { machines: view.machines.map(entryOf), abandoned: hasHosts ? abandonedHosts(view) : [] };
}

/** Nothing if it is missing or damaged, since the next run writes it again. */
export function readRoster(store: ClusterStore): Promise<Roster | undefined> {
  return rosters.read(fileOf(store)).catch(() => undefined);
}

/** Gives a function that saves the roster of each view, if it differs from the last. */
export function rosterSaver(store: ClusterStore, hasHosts: boolean): (view: ClusterView) => Promise<void> {
  let saved: string | undefined;
  return async (view) => {
    const roster = rosterOf(view, hasHosts);
    if (JSON.stringify(roster) === saved) return;
    await rosters.write(fileOf(store), roster);
    saved = JSON.stringify(roster);
  };
}
