// The three calls of Charmhub's public API, version 2: find, info and refresh.
import * as z from 'zod/mini';
import { InputError } from '../../../../shared/common/errors.ts';
import { parseJson } from '../../../../shared/common/json.ts';
import { requestText } from '../../../../shared/node/http/http.ts';
import { storeFault, storeUrl, TO_STORE } from './store-http.ts';

const LISTING_FIELDS = ['result.title', 'result.summary', 'result.publisher.display-name', 'result.deployable-on'];

const text = z.nullish(z.string());
const Refusal = z.object({ code: text, message: text });
const Refusals = z.object({ 'error-list': z.array(Refusal) });

const Base = z.object({ name: z.string(), channel: z.string(), architecture: z.string() });
export type Base = z.infer<typeof Base>;

const Listing = z.object({
  name: z.string(),
  type: z.string(),
  result: z.nullish(
    z.object({
      title: text,
      summary: text,
      publisher: z.nullish(z.object({ 'display-name': text })),
      'deployable-on': z.nullish(z.array(z.string())),
    }),
  ),
});
export type Listing = z.infer<typeof Listing>;

const Place = z.object({ track: z.string(), risk: z.string(), base: z.nullish(Base), 'released-at': text });
const Entry = z.extend(Listing, {
  'default-release': z.nullish(z.object({ channel: z.nullish(Place) })),
  'channel-map': z.nullish(z.array(z.object({ channel: Place, revision: z.object({ revision: z.int() }) }))),
});
export type Entry = z.infer<typeof Entry>;

/** Resources have been seen with either spelling of the hash. */
const Download = z.object({ url: z.string(), size: z.int(), 'hash-sha-256': text, 'hash-sha256': text });
export type Download = z.infer<typeof Download>;

const StoreResource = z.object({ name: z.string(), type: z.string(), revision: z.int(), download: Download });
export type StoreResource = z.infer<typeof StoreResource>;

const Revision = z.object({ revision: z.int(), download: Download, resources: z.nullish(z.array(StoreResource)) });
export type Revision = z.infer<typeof Revision>;

export type Wanted = ({ channel: string; base: Base } | { revision: number }) & {
  'resource-revisions'?: { name: string; revision: number }[];
};

const said = (refusal: z.infer<typeof Refusal> | null | undefined): string =>
  (refusal?.message ?? refusal?.code ?? 'it gives no reason').slice(0, 300).replace(/\.$/, '');

/** `undefined` when the store itself says that it has no such thing. */
async function ask<Answer>(
  schema: z.ZodMiniType<Answer>,
  url: URL,
  { json, signal }: { json?: object; signal: AbortSignal },
): Promise<Answer | undefined> {
  const content = json && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(json) };
  const response = await requestText(url, { ...TO_STORE, ...content, signal });
  const [status, answer] = [response.status, parseJson(response.text)];
  const refusal = z.safeParse(Refusals, answer).data?.['error-list'][0];
  if (refusal && status === 404) return undefined;
  if (refusal || status !== 200) throw storeFault(`answered ${status}: ${said(refusal)}`);
  const { data, error } = z.safeParse(schema, answer);
  if (!error) return data;
  const field = error.issues[0]?.path.join('.');
  throw storeFault(field ? `gave an answer with no usable "${field}"` : 'gave an answer that is not a JSON object');
}

export async function findListings(query: string, signal: AbortSignal): Promise<Listing[]> {
  const url = storeUrl('/v2/charms/find');
  url.search = new URLSearchParams({ q: query, fields: LISTING_FIELDS.join(',') }).toString();
  return (await ask(z.object({ results: z.array(Listing) }), url, { signal }))?.results ?? [];
}

export async function readEntry(name: string, signal: AbortSignal): Promise<Entry> {
  const url = storeUrl(`/v2/charms/info/${encodeURIComponent(name)}`);
  const fields = [...LISTING_FIELDS, 'default-release.channel', 'channel-map.channel', 'channel-map.revision.revision'];
  url.searchParams.set('fields', fields.join(','));
  const entry = await ask(Entry, url, { signal });
  if (!entry) {
    throw new InputError('no-such-charm', `Charmhub has no charm "${name}".`, {
      remedy: `\`slipway app search ${name}\` lists similar ones. A charm on this machine is named by its path.`,
    });
  }
  if (entry.type === 'charm') return entry;
  throw new InputError('unsupported-charm', `"${name}" on Charmhub is a ${entry.type}, not a charm.`, {
    remedy: 'Save its bundle.yaml on this machine, and deploy that.',
  });
}

/** Only this call can pick a base or a revision. It changes nothing in the store, whatever its action's name. */
export async function resolveRevision(name: string, wanted: Wanted, signal: AbortSignal): Promise<Revision> {
  const Results = z.object({ results: z.array(z.object({ charm: z.nullish(Revision), error: z.nullish(Refusal) })) });
  const action = { action: 'install', 'instance-key': 'slipway', name, base: null, ...wanted };
  const json = { context: [], actions: [action], fields: ['download', 'name', 'resources', 'revision'] };
  const [result] = (await ask(Results, storeUrl('/v2/charms/refresh'), { json, signal }))?.results ?? [];
  if (result?.charm) return result.charm;
  const what = 'revision' in wanted ? `revision ${wanted.revision} of "${name}"` : `"${name}" from ${wanted.channel}`;
  throw new InputError('no-such-release', `Charmhub cannot supply ${what}: ${said(result?.error)}.`, {
    remedy: `\`slipway app info ${name}\` lists its channels and their revisions.`,
  });
}
