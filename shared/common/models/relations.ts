// Relations between applications, and the data that their units exchange.
import * as z from 'zod/mini';
import { Endpoint } from './charm.ts';
import { applicationOf } from './names.ts';
import { RECORD_FORMAT, type UnitStatusRecord } from './records.ts';

/** Keys and values together, as JSON. A Secret holds 1 MiB. */
export const MAX_BAG_BYTES = 900 * 1024;

export const RelationEnd = z.object({ application: z.string(), endpoint: z.string(), role: Endpoint.shape.role });
export type RelationEnd = z.infer<typeof RelationEnd>;

/** Written by the desktop. Once it is dying, whoever finds no unit left in it deletes it. */
export const RelationRecord = z.object({
  format: z.literal(RECORD_FORMAT),
  /** Never used twice in a model. */
  id: z.int(),
  interface: z.string(),
  /** The provider and then the requirer, or the one end of a peer relation. */
  ends: z.array(RelationEnd),
  life: z.enum(['alive', 'dying']),
});
export type RelationRecord = z.infer<typeof RelationRecord>;

/** What one unit, or the leader for its application, tells the other end. */
export const DataBag = z.object({
  format: z.literal(RECORD_FORMAT),
  relation: z.int(),
  /** A unit's name, or an application's. */
  owner: z.string(),
  /** Goes up with each change. */
  version: z.number(),
  /** The stamp of the last change by each unit that has written it, so that none is applied twice. */
  writers: z.record(z.string(), z.number()),
  /** The version with which a unit entered. It tells the unit from an earlier one with the same number. */
  entered: z.number(),
  /** The unit has left. Its data stays for the hooks that hear of that. */
  left: z.boolean(),
  /** Pairs, since any text may be a key. */
  values: z.array(z.tuple([z.string(), z.string()])),
});
export type DataBag = z.infer<typeof DataBag>;

/** All of a model's relations and their data, at one moment. */
export interface ModelRelations {
  /** Oldest first. */
  relations: RelationRecord[];
  bags: DataBag[];
}

export interface RelationView {
  id: number;
  interface: string;
  /** The provider and then the requirer, or the one end of a peer relation. */
  ends: RelationEnd[];
  dying: boolean;
  /** The units that have entered it. */
  units: string[];
  /** Differs after any change to its data. */
  dataVersion: number;
}

export interface RelationDataView extends RelationView {
  /** For each end, the application's and then its units'. */
  bags: { owner: string; entries: { key: string; value: string; masked: boolean }[] }[];
}

export const isUnit = (owner: string): boolean => owner.includes('/');
export const isPeer = ({ ends }: Pick<RelationRecord, 'ends'>): boolean => ends.length === 1;
export const endText = ({ application, endpoint }: RelationEnd): string => `${application}:${endpoint}`;
/** `db:database web:db`, as `app relate` takes it. */
export const relationText = ({ ends }: Pick<RelationRecord, 'ends'>): string => ends.map(endText).join(' ');

export function endOf({ ends }: Pick<RelationRecord, 'ends'>, application: string): RelationEnd | undefined {
  return ends.find((end) => end.application === application);
}

/** The application itself, for a peer relation. */
export function remoteOf({ ends }: Pick<RelationRecord, 'ends'>, application: string): string {
  return ends.find((end) => end.application !== application)?.application ?? application;
}

export function relationsOf<Relation extends Pick<RelationRecord, 'ends'>>(
  relations: readonly Relation[],
  application: string,
): Relation[] {
  return relations.filter((relation) => endOf(relation, application));
}

export const compareOwners = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

/** The data bags of an application and of its units in a relation, the application's first. */
export function bagsOf(bags: readonly DataBag[], relation: number, application: string): DataBag[] {
  return bags
    .filter((bag) => bag.relation === relation && !bag.left && applicationOf(bag.owner) === application)
    .sort((a, b) => compareOwners(a.owner, b.owner));
}

export function relationViews({ relations, bags }: ModelRelations): RelationView[] {
  return relations.map(({ id, interface: name, ends, life }) => {
    const present = ends.flatMap(({ application }) => bagsOf(bags, id, application));
    return {
      id,
      interface: name,
      ends,
      dying: life === 'dying',
      units: present.map(({ owner }) => owner).filter(isUnit),
      dataVersion: present.reduce((sum, { version }) => sum + version, 0),
    };
  });
}

/** Differs after any change that the units of an application may have to answer. */
export function relationsDigest({ relations, bags }: ModelRelations, application: string): string {
  const parts = relationsOf(relations, application).map(({ id, life }) => {
    const versions = bags.reduce((sum, bag) => sum + (bag.relation === id ? bag.version : 0), 0);
    return `${id}:${life}:${versions}`;
  });
  return parts.join(' ');
}

/** Always false for an agent that knows no relations. */
export function isBehindOnRelations({ name, observedRelations }: UnitStatusRecord, model: ModelRelations): boolean {
  return observedRelations !== undefined && observedRelations !== relationsDigest(model, applicationOf(name));
}
