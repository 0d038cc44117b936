// Prism Central's v4 API, which the provider uses too.
import { isIPv6 } from 'node:net';
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { parseJson } from '../../../../shared/common/json.ts';
import { base64 } from '../../../../shared/node/kube/objects.ts';
import { httpRequest } from '../cloud/http.ts';
import { trustBundleOf } from './questions.ts';

export const CATEGORIES = 'prism/v4.0/config/categories';
export const CLUSTERS = 'clustermgmt/v4.0/config/clusters';
export const IMAGES = 'vmm/v4.0/content/images';
export const SUBNETS = 'networking/v4.0/config/subnets';
export const VMS = 'vmm/v4.0/ahv/config/vms';

const PAGE_SIZE = 100;
const MAX_PAGES = 20;

const IpSubnet = z.object({ ip: z.object({ value: z.string() }), prefixLength: z.number() });
const Entity = z.object({
  name: z.string().default(''),
  type: z.string().optional(),
  config: z.object({ clusterFunction: z.array(z.string()).optional() }).optional(),
  /** Of a subnet whose addresses Nutanix hands out. */
  ipConfig: z.array(z.object({ ipv4: z.object({ ipSubnet: IpSubnet.nullish() }).nullish() })).nullish(),
});
/** An empty list has no `data`. */
const Page = z.object({ metadata: z.object({}), data: z.array(Entity).nullish() });
const ErrorBody = z.union([
  z.object({ message: z.string() }),
  z
    .object({ data: z.object({ error: z.array(z.object({ message: z.string() })) }) })
    .transform(({ data }) => data.error[0]),
]);

export type Entity = z.infer<typeof Entity>;

export async function readPage(path: string, query: string, answers: Answers, signal: AbortSignal): Promise<Entity[]> {
  const {
    NUTANIX_ENDPOINT: host = '',
    NUTANIX_PORT,
    NUTANIX_USER,
    NUTANIX_PASSWORD,
    NUTANIX_INSECURE,
  } = answers.variables;
  const response = await httpRequest(
    `https://${isIPv6(host) ? `[${host}]` : host}:${NUTANIX_PORT}/api/${path}?${query}`,
    {
      headers: {
        accept: 'application/json',
        authorization: `Basic ${base64(`${NUTANIX_USER}:${NUTANIX_PASSWORD}`)}`,
      },
      ca: trustBundleOf(answers),
      insecure: NUTANIX_INSECURE === 'true',
      signal,
    },
  );
  const page = Page.safeParse(parseJson(response.text));
  if (response.status === 200 && page.success) return page.data.data ?? [];
  const words = ErrorBody.safeParse(parseJson(response.text)).data?.message ?? `HTTP ${response.status}`;
  if (response.status === 401)
    throw new SlipwayError('credentials-refused', `${host} refused the sign-in: ${words}`, {
      remedy: 'Check the user name and the password.',
    });
  throw new SlipwayError('cloud-refused', `${host} did not list /api/${path}: ${words}`, {
    remedy: 'Check that it is a Prism Central with the v4 API (pc.2024.3 or later), and that this user may view it.',
  });
}

/** The first 2000 that pass the OData `filter`. */
export async function readAll(path: string, answers: Answers, signal: AbortSignal, filter?: string): Promise<Entity[]> {
  const only = filter ? `&$filter=${encodeURIComponent(filter)}` : '';
  const all: Entity[] = [];
  for (let page = 0; page < MAX_PAGES && all.length === page * PAGE_SIZE; page++)
    all.push(...(await readPage(path, `$page=${page}&$limit=${PAGE_SIZE}${only}`, answers, signal)));
  return all;
}
