// Which endpoints of two applications can be related, and which relation a user means.
import { InputError } from '../errors.ts';
import { suggestion } from '../suggestion.ts';
import type { Endpoint } from './charm.ts';
import { ownValue } from '../maps.ts';
import { checkName } from './names.ts';
import { endOf, endText, type RelationEnd, type RelationRecord, relationText } from './relations.ts';

/** `APP` or `APP:ENDPOINT`. */
export interface EndpointRef {
  application: string;
  endpoint?: string;
}

export interface Relatable extends EndpointRef {
  /** Its charm's `relations`. */
  endpoints: Record<string, Endpoint>;
}

/** A relation that could be made. */
export type Pairing = Pick<RelationRecord, 'interface' | 'ends'>;

export function parseEndpointRef(text: string): EndpointRef {
  const [application = '', endpoint, ...rest] = text.split(':');
  if (endpoint === '' || rest.length > 0) {
    throw new InputError('invalid-endpoint', `${JSON.stringify(text)} names no endpoint.`, {
      remedy: 'Give APP or APP:ENDPOINT, such as web:db.',
    });
  }
  checkName('application', application);
  return { application, endpoint };
}

const refText = ({ application, endpoint }: EndpointRef): string => [application, endpoint].filter(Boolean).join(':');
const choices = (all: readonly Pairing[]): string => all.map((one) => `\`${relationText(one)}\``).join(', ');

export function isSamePairing(one: Pick<Pairing, 'ends'>, other: Pick<Pairing, 'ends'>): boolean {
  return relationText(one) === relationText(other);
}

/** Every way to relate the two, within the endpoints that they name. */
export function pairings(one: Relatable, other: Relatable): Pairing[] {
  if (one.application === other.application) return [];
  const offered = (side: Relatable, role: Endpoint['role']): { end: RelationEnd; speaks: string }[] =>
    Object.entries(side.endpoints)
      .filter(([name, found]) => found.role === role && found.scope === 'global' && name === (side.endpoint ?? name))
      .map(([endpoint, found]) => ({
        end: { application: side.application, endpoint, role },
        speaks: found.interface,
      }));
  const between = (provider: Relatable, requirer: Relatable): Pairing[] =>
    offered(provider, 'provides').flatMap(({ end, speaks }) =>
      offered(requirer, 'requires')
        .filter((required) => required.speaks === speaks)
        .map((required) => ({ interface: speaks, ends: [end, required.end] })),
    );
  return [...between(one, other), ...between(other, one)];
}

export function peerPairings({ application, endpoints }: Relatable): Pairing[] {
  return Object.entries(endpoints)
    .filter(([, { role }]) => role === 'peer')
    .map(([endpoint, found]) => ({ interface: found.interface, ends: [{ application, endpoint, role: 'peer' }] }));
}

function offerText({ application, endpoints }: Relatable): string {
  const offers = Object.entries(endpoints)
    .filter(([, { role }]) => role !== 'peer')
    .map(([name, { role, interface: speaks, scope }]) => {
      const caveat = scope === 'global' ? '' : ', only on machines';
      return `${name} (${role} ${speaks}${caveat})`;
    });
  return `"${application}" has ${offers.join(', ') || 'no endpoint for other applications'}.`;
}

function checkEndpoint(side: Relatable): void {
  const { application, endpoint, endpoints } = side;
  if (endpoint === undefined || Object.hasOwn(endpoints, endpoint)) return;
  const hint = suggestion(endpoint, Object.keys(endpoints));
  throw new InputError('no-such-endpoint', `"${application}" has no endpoint ${JSON.stringify(endpoint)}.${hint}`, {
    remedy: offerText(side),
  });
}

function checkDistinct(one: EndpointRef, other: EndpointRef): void {
  if (one.application !== other.application) return;
  throw new InputError('invalid-endpoint', `"${one.application}" cannot be at both ends.`, {
    remedy: 'Name two applications. Peer relations come and go with their application.',
  });
}

/** The one way to relate the two. Throws, with the choices, if there are none or several. */
export function choosePairing(one: Relatable, other: Relatable): Pairing {
  checkDistinct(one, other);
  checkEndpoint(one);
  checkEndpoint(other);
  const both = `"${refText(one)}" and "${refText(other)}"`;
  const found = pairings(one, other);
  if (found.length > 1) {
    throw new InputError('ambiguous-relation', `${both} can be related in ${found.length} ways: ${choices(found)}.`, {
      remedy: 'Name the endpoints of one of them.',
    });
  }
  if (found[0]) return found[0];
  const possible = pairings({ ...one, endpoint: undefined }, { ...other, endpoint: undefined });
  const message = `${both} cannot be related: one must provide an interface that the other requires.`;
  throw new InputError('mismatched-endpoints', message, {
    remedy: possible.length > 0 ? `These fit: ${choices(possible)}.` : `${offerText(one)} ${offerText(other)}`,
  });
}

/** Throws if one more relation would pass an endpoint's `limit`. */
export function checkLimits(pairing: Pairing, sides: readonly Relatable[], existing: readonly Pairing[]): void {
  for (const end of pairing.ends) {
    const limit = sides.find(({ application }) => application === end.application)?.endpoints[end.endpoint]?.limit;
    const taken = existing.filter(
      (other) => endOf(other, end.application)?.endpoint === end.endpoint && !isSamePairing(other, pairing),
    );
    if (!limit || taken.length < limit) continue;
    const most = `${limit} ${limit === 1 ? 'relation' : 'relations'}`;
    throw new InputError('relation-limit', `"${endText(end)}" takes at most ${most}, and has ${choices(taken)}.`, {
      remedy: 'Remove one with `slipway app unrelate` first.',
    });
  }
}

/** The one relation between the two. Throws, with the choices, if there are none or several. */
export function chooseRelation<Relation extends Pairing>(
  one: EndpointRef,
  other: EndpointRef,
  existing: readonly Relation[],
): Relation {
  checkDistinct(one, other);
  const between = existing.filter((found) => endOf(found, one.application) && endOf(found, other.application));
  const meant = between.filter((found) =>
    [one, other].every(({ application, endpoint }) => !endpoint || endOf(found, application)?.endpoint === endpoint),
  );
  const both = `"${refText(one)}" and "${refText(other)}"`;
  if (meant.length > 1) {
    throw new InputError('ambiguous-relation', `${both} have ${meant.length} relations: ${choices(meant)}.`, {
      remedy: 'Name the endpoints of one of them.',
    });
  }
  if (meant[0]) return meant[0];
  throw new InputError('no-such-relation', `${both} are not related.`, {
    remedy: between.length > 0 ? `They have ${choices(between)}.` : '`slipway model status` shows the relations.',
  });
}

/** Throws if a new charm has no place for a relation that the application is in. Its peer relations just follow. */
export function checkRelationsFit({ application, endpoints }: Relatable, existing: readonly Pairing[]): void {
  for (const relation of existing) {
    const end = endOf(relation, application);
    if (!end || end.role === 'peer') continue;
    const next = ownValue(endpoints, end.endpoint);
    if (next?.role === end.role && next.interface === relation.interface) {
      checkLimits(relation, [{ application, endpoints }], existing);
      continue;
    }
    const message = `The new charm has no endpoint "${end.endpoint}" that ${end.role} ${relation.interface}, and that one is in use.`;
    throw new InputError('endpoint-in-use', message, {
      remedy: `Run \`slipway app unrelate ${relationText(relation)}\` first.`,
    });
  }
}
