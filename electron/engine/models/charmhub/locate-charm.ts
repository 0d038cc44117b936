// What the user names as a charm is a path on this machine or a name on Charmhub. Either becomes a path here.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { channelName, parseChannel, storeNameOf } from '../../../../shared/common/models/charmhub.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import type { GivenResources } from '../applications/given-resources.ts';
import { readCharm } from '../charms/read-charm.ts';
import type { StoreRequest } from './store-charm.ts';

export type Origin = NonNullable<ApplicationRecord['origin']>;

export interface CharmRequest extends StoreRequest {
  /** For a charm from Charmhub, a number is a revision of the resource there. */
  resources?: GivenResources;
  /** Where a relative path starts. */
  directory?: string;
}

export interface LocatedCharm {
  path: string;
  origin: Origin;
  /** The resources that the user gave, and the store's for the rest. */
  resources: GivenResources;
}

/** A bare name is a file or folder if there is one, unless it comes with a channel or a revision. */
export function isInStore({ charm, channel, revision, directory = '.' }: CharmRequest): boolean {
  if (charm.startsWith('ch:') || channel !== undefined || revision !== undefined) return true;
  return storeNameOf(charm) !== undefined && !existsSync(resolve(directory, charm));
}

/** The name that an application gets if the user gives none. It asks nothing of the store. */
export async function charmName(charm: string): Promise<string> {
  return isInStore({ charm }) ? (storeNameOf(charm) ?? charm) : (await readCharm(charm)).name;
}

/** Whether the user gave this resource, and not the store or the charm. */
function isUsersResource({ charm, resources, files, origin }: ApplicationRecord, name: string): boolean {
  if (origin && 'charmhub' in origin && Object.hasOwn(origin.resources ?? {}, name)) return false;
  if (Object.hasOwn(files, name)) return true;
  return Object.hasOwn(resources, name) && resources[name]?.registrypath !== charm.info.resources[name]?.upstreamSource;
}

/** `previous` is the application that is being refreshed: it stays on its channel, and keeps the user's resources. */
export async function locateCharm(
  request: CharmRequest,
  signal: AbortSignal,
  previous?: ApplicationRecord,
): Promise<LocatedCharm> {
  const { charm, revision, resources: given = {}, directory = '.' } = request;
  if (!isInStore(request)) {
    const path = resolve(directory, charm);
    return { path, origin: { path }, resources: given };
  }
  const { fetchCharm, fetchResource } = await import('./store-charm.ts');
  const resources: GivenResources = {};
  const pins: Record<string, number> = {};
  for (const [name, value] of Object.entries(given)) {
    if (typeof value === 'string' && /^\d{1,9}$/.test(value)) pins[name] = Number(value);
    else resources[name] = value;
  }
  const followed = previous?.origin && 'channel' in previous.origin ? previous.origin.channel : undefined;
  const channel = withTrackOf(followed, request.channel);
  const fetched = await fetchCharm({ charm, channel, revision }, pins, signal);
  const isUsers = (name: string): boolean =>
    Object.hasOwn(resources, name) || (previous !== undefined && isUsersResource(previous, name));
  const supplied = fetched.resources.filter(({ name }) => Object.hasOwn(pins, name) || !isUsers(name));
  await Promise.all(supplied.map(async (one) => (resources[one.name] = await fetchResource(one, signal))));
  const revisions = Object.fromEntries(supplied.map((one) => [one.name, one.revision]));
  const origin = { charmhub: fetched.name, channel: fetched.channel, revision: fetched.revision, resources: revisions };
  return { path: fetched.path, origin, resources };
}

/** A risk alone keeps an application on its track, since another track is often another major version. */
function withTrackOf(followed: string | undefined, asked: string | undefined): string | undefined {
  if (followed === undefined || asked === undefined) return asked ?? followed;
  const channel = parseChannel(asked);
  return channel ? channelName({ track: parseChannel(followed)?.track, ...channel }) : asked;
}
