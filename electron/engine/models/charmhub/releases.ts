// What a charm's channels hold for this machine's CPU, and which release a channel resolves to.
import { InputError } from '../../../../shared/common/errors.ts';
import { hasImageFor } from '../../../../shared/common/models/bases.ts';
import { type Channel, channelName, RISKS } from '../../../../shared/common/models/charmhub.ts';
import { CPU as THIS_CPU } from '../../../../shared/node/os/index.ts';
import type { Base, Entry } from './store-api.ts';

export interface Release {
  track: string;
  risk: Channel['risk'];
  revision: number;
  base: Base;
  releasedAt?: number;
}

/** Slipway's own images are built for this machine's CPU, so that is the one that hooks run on. */
export const CPU = THIS_CPU.debian;

const descending = (one: string, other: string): number => other.localeCompare(one, 'en', { numeric: true });

export const defaultTrack = (entry: Entry): string => entry['default-release']?.channel?.track ?? 'latest';

/** The default track first. Within a channel, the base to prefer comes first. */
export function releasesOf(entry: Entry): Release[] {
  const releases = (entry['channel-map'] ?? []).flatMap(({ channel, revision: { revision } }): Release[] => {
    const { track, base } = channel;
    const risk = RISKS.find((known) => known === channel.risk);
    if (!risk || !base || ![CPU, 'all'].includes(base.architecture)) return [];
    const releasedAt = Date.parse(channel['released-at'] ?? '') || undefined;
    return [{ track, risk, revision, base: { ...base, architecture: CPU }, releasedAt }];
  });
  const first = defaultTrack(entry);
  return releases.sort(
    (a, b) =>
      Number(b.track === first) - Number(a.track === first) ||
      descending(a.track, b.track) ||
      RISKS.indexOf(a.risk) - RISKS.indexOf(b.risk) ||
      Number(hasImageFor(b.base)) - Number(hasImageFor(a.base)) ||
      descending(a.base.channel, b.base.channel),
  );
}

/** An empty channel falls back to a more stable risk. The store lists no branches, so those take the track's base. */
export function releaseIn(releases: readonly Release[], { track, risk, branch }: Channel): Release | undefined {
  const inTrack = releases.filter((release) => release.track === track);
  const followed = RISKS.slice(0, RISKS.indexOf(risk) + 1).toReversed();
  const found = followed.map((one) => inTrack.find((release) => release.risk === one)).find(Boolean);
  return found ?? (branch ? inTrack[0] : undefined);
}

export function noRelease(name: string, releases: readonly Release[], channel: Channel): InputError {
  const others = [...new Set(releases.map(channelName))];
  return new InputError('no-such-release', `"${name}" has no release for ${CPU} in ${channelName(channel)}.`, {
    remedy: others.length > 0 ? `Name one of its channels: ${others.join(', ')}.` : 'No other channel has one either.',
  });
}
