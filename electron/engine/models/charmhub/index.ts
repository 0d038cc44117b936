// Charmhub as the window and the command line browse it.
import { InputError } from '../../../../shared/common/errors.ts';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import { channelName, type StoreCharm, type StoreCharmDetails } from '../../../../shared/common/models/charmhub.ts';
import { defaultTrack, releaseIn, releasesOf } from './releases.ts';
import { findListings, type Listing, readEntry } from './store-api.ts';
import { checkedStoreName, fetchCharm, type StoreRequest } from './store-charm.ts';

const MAX_QUERY_LENGTH = 200;

function summarise({ name, result }: Listing): StoreCharm {
  const places = result?.['deployable-on'] ?? [];
  return {
    name,
    title: result?.title || name,
    summary: result?.summary?.replaceAll(/\s+/g, ' ').trim() ?? '',
    publisher: result?.publisher?.['display-name'] ?? '',
    forMachines: places.length > 0 && !places.includes('kubernetes'),
  };
}

/** In the store's order, but with those for machines last. */
export async function searchCharms(query: string, signal: AbortSignal): Promise<StoreCharm[]> {
  if (query.length > MAX_QUERY_LENGTH)
    throw new InputError('usage', `A search is at most ${MAX_QUERY_LENGTH} characters.`, {
      remedy: 'Use fewer words.',
    });
  const listings = await findListings(query.trim(), signal);
  const charms = listings.filter(({ type }) => type === 'charm').map(summarise);
  return charms.sort((a, b) => Number(a.forMachines) - Number(b.forMachines));
}

export async function describeStoreCharm(name: string, signal: AbortSignal): Promise<StoreCharmDetails> {
  const entry = await readEntry(checkedStoreName(name), signal);
  const releases = releasesOf(entry);
  const steady = releaseIn(releases, { track: defaultTrack(entry), risk: 'stable' });
  return {
    ...summarise(entry),
    defaultChannel: steady && channelName(steady),
    releases: releases.map((release) => ({
      channel: channelName(release),
      revision: release.revision,
      base: `${release.base.name}@${release.base.channel}`,
      releasedAt: release.releasedAt,
    })),
  };
}

/** For a form. It downloads the charm, which a deploy then finds in the cache. `supplied` resources need no value. */
export async function readStoreCharm(
  request: StoreRequest,
  signal: AbortSignal,
): Promise<{ info: CharmInfo; channel: string; revision: number; supplied: string[] }> {
  const { info, channel, revision, resources } = await fetchCharm(request, {}, signal);
  return { info, channel, revision, supplied: resources.map(({ name }) => name) };
}
