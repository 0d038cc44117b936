import type { Pairing } from '../../../shared/common/models/endpoints.ts';
import { endText, isPeer } from '../../../shared/common/models/relations.ts';

/** The requirer first, as on the map: `web:db → db:database`, or `db:replicas (peers)`. */
export function relationName(relation: Pairing): string {
  const name = relation.ends.toReversed().map(endText).join(' → ');
  return isPeer(relation) ? `${name} (peers)` : name;
}

/** `web and db` */
export function pairName({ ends }: Pairing): string {
  return ends
    .toReversed()
    .map(({ application }) => application)
    .join(' and ');
}

/** `db provides postgresql to web.` */
export function describePairing({ ends: [provider, requirer], interface: speaks }: Pairing): string {
  return `${provider?.application} provides ${speaks} to ${requirer?.application}.`;
}
