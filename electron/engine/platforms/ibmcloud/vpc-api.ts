import * as z from 'zod';
import { InputError } from '../../../../shared/common/errors.ts';
import { getJson } from '../cloud/token-api.ts';
import type { Session } from '../ibm/iam.ts';
import { REGION } from './questions.ts';

export const REMEDY = 'Give the key’s owner access to VPC Infrastructure Services and the resource group.';

const Named = z.array(z.object({ name: z.string() })).default([]);
const Page = z.object({
  images: Named,
  keys: Named,
  vpcs: Named,
  subnets: Named,
  load_balancers: Named,
  next: z.object({ href: z.url() }).nullish(),
});

export type Collection = Exclude<keyof z.infer<typeof Page>, 'next'>;

export async function namesIn(
  { token }: Session,
  region: string,
  collection: Collection,
  signal: AbortSignal,
  filter: Record<string, string> = {},
): Promise<string[]> {
  // The region becomes part of the host that the token is sent to.
  if (!REGION.test(region))
    throw new InputError('invalid-answers', `${JSON.stringify(region)} is not a region.`, {
      remedy: 'Name one such as eu-de.',
    });
  const query = new URLSearchParams({ version: '2025-01-01', generation: '2', limit: '100', ...filter });
  const names: string[] = [];
  for (;;) {
    const url = `https://${region}.iaas.cloud.ibm.com/v1/${collection}?${query.toString()}`;
    const page = await getJson(url, token, Page, { what: `the list of ${collection}`, remedy: REMEDY, signal });
    names.push(...page[collection].map(({ name }) => name));
    const start = page.next && new URL(page.next.href).searchParams.get('start');
    if (!start) return names;
    query.set('start', start);
  }
}
