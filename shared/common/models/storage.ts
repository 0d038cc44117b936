// A charm's storage as volumes, for both pod layouts.
import { DATA_DIR } from './names.ts';
import type { ApplicationRecord } from './records.ts';

/** One volume that each unit has. */
export interface StorageInstance {
  name: string;
  /** Counts from 0 within its storage. */
  index: number;
  /** How many its storage has. */
  count: number;
  /** Its name and index as Kubernetes allows them. */
  volume: string;
  /** Where hooks find it. */
  location: string;
}

/** Gives the name of a storage's claim template, or of its one claim where all pods share that. */
export type ClaimNamer = (instance: StorageInstance) => string;

/** Charms write `10G` or `10GiB` for binary units, and a bare number for MiB. */
export function quantityOf(size = '1G'): string {
  const [, amount, unit = 'M'] = /^([\d.]+) ?(?:([MGTPE])(?:i?B?))?$/i.exec(size) ?? [];
  return amount ? `${amount}${unit.toUpperCase()}i` : size;
}

/** A storage that may have several instances gets a numbered folder for each. */
export function locationUnder(folder: string, index: number, multiple: boolean): string {
  return multiple ? `${folder.replace(/\/+$/, '')}/${index}` : folder;
}

export function storageInstances({ charm, storage }: Pick<ApplicationRecord, 'charm' | 'storage'>): StorageInstance[] {
  return Object.entries(charm.info.storage).flatMap(([name, { location, multiple }]) => {
    const several = charm.info.layout === 'sidecar' ? multiple : undefined;
    const count = several ? (storage[name]?.count ?? several.min) : 1;
    const volume = name.toLowerCase().replaceAll('_', '-');
    return Array.from({ length: count }, (_, index) => ({
      name,
      index,
      count,
      volume: index === 0 ? volume : `${volume}-${index}`,
      location: location
        ? locationUnder(location, index, several !== undefined && several.max !== 1)
        : `${DATA_DIR}/storage/${name}/${index}`,
    }));
  });
}

/** Such as `data/3`. No two units of an application share one. */
export function storageId({ name, index, count }: StorageInstance, unit: number): string {
  return `${name}/${unit * count + index}`;
}
