// What a project has for machines: zones, machine types and images.
import * as z from 'zod';
import { versionIn } from '../cloud/image-check.ts';
import { unlessMissing } from '../cloud/name-check.ts';
import { IMAGE_PATH } from './questions.ts';
import type { Session } from './session.ts';

export const Quotas = z.object({
  quotas: z.array(z.object({ metric: z.string(), limit: z.number(), usage: z.number().default(0) })).default([]),
});
const Region = Quotas.extend({ zones: z.array(z.string()) });
const MachineType = z.object({
  guestCpus: z.number(),
  memoryMb: z.number(),
  isSharedCpu: z.boolean().default(false),
  architecture: z.string().optional(),
});
export const Image = z.object({
  name: z.string(),
  status: z.string().optional(),
  architecture: z.string().optional(),
  diskSizeGb: z.coerce.number().default(0),
  labels: z.object({ kubernetes_version: z.string().optional() }).optional(),
  deprecated: z.object({ state: z.string().optional() }).optional(),
});
export type MachineType = z.infer<typeof MachineType>;
export type Image = z.infer<typeof Image>;

export interface Region extends z.infer<typeof Quotas> {
  name: string;
  /** By name, in order. */
  zones: string[];
}

export const nameIn = (link: string): string => link.slice(link.lastIndexOf('/') + 1);

export async function regionNamed(session: Session, name = ''): Promise<Region | undefined> {
  const region = await session.get(`/regions/${encodeURIComponent(name)}`, Region).catch(unlessMissing);
  return region && { name, quotas: region.quotas, zones: region.zones.map(nameIn).toSorted() };
}

/** The machine type, in each of the region's zones that offers it. */
export async function offersOf(session: Session, { zones }: Region, type = ''): Promise<Map<string, MachineType>> {
  const offers = zones.map(async (zone) => {
    const path = `/zones/${zone}/machineTypes/${encodeURIComponent(type)}`;
    const found = await session.get(path, MachineType).catch(unlessMissing);
    return found ? [[zone, found] as const] : [];
  });
  return new Map((await Promise.all(offers)).flat());
}

export async function imageAt(session: Session, id = ''): Promise<Image | undefined> {
  const [, project = '/', path] = IMAGE_PATH.exec(id) ?? [];
  return path ? session.get(project + path, Image).catch(unlessMissing) : undefined;
}

export function isUsable({ status = 'READY', deprecated }: Image): boolean {
  return status === 'READY' && !['OBSOLETE', 'DELETED'].includes(deprecated?.state ?? '');
}

/** image-builder puts it in a label too. */
export const versionOf = ({ name, labels }: Image): string | undefined =>
  versionIn(labels?.kubernetes_version) ?? versionIn(name);
