// What a removal would delete, as its confirmation lists it. The user agrees to a list of uids, and nothing else goes.
import { unitNumber } from './names.ts';
import type { VolumeView } from './views.ts';

export interface Named {
  uid: string;
  label: string;
}

export interface RemovalPreview {
  /** The uids that tell this application or model from a later one of the same name. */
  identity: string[];
  applications: string[];
  volumes: Named[];
  /** What its charms made outside the namespace, and their rights there. */
  clusterWide: Named[];
  /** Only if the model made it. `others` are the objects in it that are not the model's. */
  namespace?: { uid: string; others: Named[]; unlisted: string[] };
  /** What its charms made and must stay, each with the reason. */
  left: string[];
}

export interface Listing {
  heading: string;
  items: string[];
  areLost: boolean;
}

export function namedVolume({ uid, claim, size, unit }: VolumeView): Named {
  return { uid, label: `${claim} (${size}, of ${unit})` };
}

/** The volumes of the units that scaling down to `units` removes, without those that were kept earlier. */
export function volumesLeftBy(volumes: readonly VolumeView[], units: number): VolumeView[] {
  return volumes.filter(({ unit, application, kept }) => !kept && unit !== application && unitNumber(unit) >= units);
}

export const labelsOf = (all: readonly Named[]): string[] => all.map(({ label }) => label);

/** A volume that is kept keeps its namespace. */
function namespaceToDelete(
  { namespace, volumes }: RemovalPreview,
  destroyStorage: boolean,
): RemovalPreview['namespace'] {
  return destroyStorage || volumes.length === 0 ? namespace : undefined;
}

/** The uids that the user agrees to lose by confirming. */
export function namedIn(preview: RemovalPreview, destroyStorage: boolean): string[] {
  const namespace = namespaceToDelete(preview, destroyStorage);
  const agreed = [
    ...(destroyStorage ? preview.volumes : []),
    ...preview.clusterWide,
    ...(namespace ? [namespace, ...namespace.others] : []),
  ];
  return [...preview.identity, ...agreed.map(({ uid }) => uid)];
}

export function volumeListing(volumes: readonly Named[], destroyStorage: boolean): Listing {
  const heading = destroyStorage ? 'These volumes are destroyed, with their data' : 'These volumes are kept';
  return { heading, items: labelsOf(volumes), areLost: destroyStorage };
}

/** All that the confirmation lists besides volumes. */
export function objectListings(preview: RemovalPreview, destroyStorage: boolean): Listing[] {
  const { others = [], unlisted = [] } = namespaceToDelete(preview, destroyStorage) ?? {};
  return [
    { heading: 'These cluster-wide objects are deleted', items: labelsOf(preview.clusterWide), areLost: true },
    {
      heading: "These are not the model's, and are deleted with its namespace",
      items: [
        ...labelsOf(others),
        ...(unlisted.length > 0 ? [`any ${unlisted.join(', ')}, which cannot be listed`] : []),
      ],
      areLost: true,
    },
    { heading: 'These stay', items: preview.left, areLost: false },
  ].filter(({ items }) => items.length > 0);
}

export const APPLICATION_CONTENTS = 'its units, relations and secrets, and what its charm made in the model';

/** Completes "removes the model …". */
export function modelContents(preview: RemovalPreview, destroyStorage: boolean): string {
  const { applications } = preview;
  const parts = [
    ...(namespaceToDelete(preview, destroyStorage) ? ['its namespace'] : []),
    ...(applications.length > 0
      ? [`the application${applications.length > 1 ? 's' : ''} ${applications.join(', ')}`]
      : []),
  ];
  return parts.length > 0 ? `, with ${parts.join(' and ')}` : '';
}

/** A run's note. Completion reads the names back, since it never asks a cluster. */
export const keptNote = (claims: readonly string[]): string => `Kept the volumes ${claims.join(', ')}.`;
export const destroyedNote = (claims: readonly string[]): string => `Destroyed the volumes ${claims.join(', ')}.`;

export function volumesInNote(note: string): { claims: string[]; areKept: boolean } | undefined {
  const [, verb, claims] = /^(Kept|Destroyed) the volumes (.+)\.$/.exec(note) ?? [];
  return claims ? { claims: claims.split(', '), areKept: verb === 'Kept' } : undefined;
}
