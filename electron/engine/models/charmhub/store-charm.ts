// From a name and a channel to a charm's archive on this machine, and to its resources.
import * as z from 'zod/mini';
import { InputError } from '../../../../shared/common/errors.ts';
import { CHARM_LIMITS, MAX_FILE_BYTES } from '../../../../shared/node/juju/charm-entries.ts';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import { type Channel, channelName, parseChannel, storeNameOf } from '../../../../shared/common/models/charmhub.ts';
import type { GivenResources } from '../applications/given-resources.ts';
import { CharmYaml } from '../charms/charm-yaml.ts';
import { readCharm } from '../charms/read-charm.ts';
import { downloadFile, downloadText } from './downloads.ts';
import { defaultTrack, noRelease, releaseIn, releasesOf } from './releases.ts';
import { type Entry, readEntry, resolveRevision, type StoreResource, type Wanted } from './store-api.ts';
import { storeFault } from './store-http.ts';

const MAX_IMAGE_DETAILS_BYTES = 1024 ** 2;

export interface StoreRequest {
  /** `NAME` or `ch:NAME`. */
  charm: string;
  /** Default: the stable channel of the charm's default track. */
  channel?: string;
  /** Default: the one that the channel holds. */
  revision?: number;
}

export interface FetchedCharm {
  name: string;
  path: string;
  info: CharmInfo;
  /** Always with its track. */
  channel: string;
  revision: number;
  /** The resources that the store has for this revision. None is downloaded yet. */
  resources: StoreResource[];
}

export function checkedStoreName(charm: string): string {
  const name = storeNameOf(charm);
  if (name) return name;
  throw new InputError('invalid-name', `${JSON.stringify(charm.slice(0, 100))} is not a name on Charmhub.`, {
    remedy: 'Use lower-case letters, digits and hyphens. Only a charm from Charmhub takes a channel or a revision.',
  });
}

function checkedChannel(text: string): Channel {
  const channel = parseChannel(text);
  if (channel) return channel;
  throw new InputError('invalid-channel', `${JSON.stringify(text.slice(0, 100))} is not a channel.`, {
    remedy: 'Give stable, candidate, beta or edge, with a track before it if you like, such as 14/stable.',
  });
}

function wantedFrom(entry: Entry, channel: Channel, revision: number | undefined): Wanted {
  const releases = releasesOf(entry);
  const release = releaseIn(releases, channel);
  // Resources are released with a channel, so a revision is asked for by a channel that holds it, if one does.
  const holder = [release, ...releases].find((one) => one && one.revision === revision);
  if (holder) return { channel: channelName(holder), base: holder.base };
  if (revision !== undefined) return { revision };
  if (!release) throw noRelease(entry.name, releases, channel);
  return { channel: channelName(channel.branch ? channel : release), base: release.base };
}

/** `pins`: the revisions of resources that are wanted in place of the channel's. */
export async function fetchCharm(
  request: StoreRequest,
  pins: Record<string, number>,
  signal: AbortSignal,
): Promise<FetchedCharm> {
  const name = checkedStoreName(request.charm);
  const asked = checkedChannel(request.channel ?? 'stable');
  const entry = await readEntry(name, signal);
  const channel = { track: defaultTrack(entry), ...asked };
  const pinned = Object.entries(pins).map(([resource, revision]) => ({ name: resource, revision }));
  const wanted = {
    ...wantedFrom(entry, channel, request.revision),
    ...(pinned[0] && { 'resource-revisions': pinned }),
  };
  const { revision, download, resources } = await resolveRevision(name, wanted, signal);
  if (revision !== (request.revision ?? revision))
    throw storeFault(`offers revision ${revision} of "${name}" in place of ${request.revision}`);
  for (const pin of pinned)
    if (!resources?.some((resource) => resource.name === pin.name && resource.revision === pin.revision))
      throw new InputError('invalid-resource', `Charmhub has no revision ${pin.revision} of "${pin.name}".`, {
        remedy: "Leave the resource out to get the channel's revision, or give an image or a file.",
      });
  const what = `revision ${revision} of "${name}"`;
  const path = await downloadFile({ what, download, maxBytes: CHARM_LIMITS.archiveBytes }, signal);
  const info = await readCharm(path);
  const known = (resources ?? []).filter((resource) => info.resources[resource.name]?.type === resource.type);
  return { name, path, info, channel: channelName(channel), revision, resources: known };
}

const optional = z.nullish(z.string());
const ImageDetails = z.object({ imagename: optional, registrypath: optional, username: optional, password: optional });

/** An image resource is a small file that names the image and the login for it, in keys of either case. */
function imageIn(what: string, text: string): GivenResources[string] {
  // The parser's own message could quote the password.
  const unreadable = (): InputError => storeFault(`does not name an image for ${what}`);
  const fields = Object.entries(new CharmYaml(what, text, unreadable).written ?? {});
  const details = z.safeParse(
    ImageDetails,
    Object.fromEntries(fields.map(([key, value]) => [key.toLowerCase(), value])),
  );
  const { imagename, registrypath = imagename, username, password } = details.data ?? {};
  if (!registrypath) throw unreadable();
  return { registrypath, ...(username && password && { username, password }) };
}

export async function fetchResource(
  { name, type, download }: StoreResource,
  signal: AbortSignal,
): Promise<GivenResources[string]> {
  const what = `the resource "${name}"`;
  if (type === 'file') return downloadFile({ what, download, maxBytes: MAX_FILE_BYTES }, signal);
  return imageIn(what, await downloadText({ what, download, maxBytes: MAX_IMAGE_DETAILS_BYTES }, signal));
}
