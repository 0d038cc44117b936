import * as z from 'zod';
import { block } from '../../../../shared/common/checks.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import { imageFinding } from '../cloud/image-check.ts';
import { cannotLook, nameFinding, specIn } from '../cloud/name-check.ts';
import { getJson } from '../cloud/token-api.ts';
import { ibmAccount, type ImageCheck, type Lister, type NameCheck, type Session } from '../ibm/iam.ts';
import { REGION, vpcOf } from './questions.ts';

const Groups = z.object({ resources: z.array(z.object({ id: z.string(), name: z.string() })) });

const REMEDY = 'Give the key’s owner access to VPC Infrastructure Services and the resource group.';

const Named = z.array(z.object({ name: z.string() })).default([]);
const Page = z.object({
  images: Named,
  keys: Named,
  vpcs: Named,
  subnets: Named,
  load_balancers: Named,
  next: z.object({ href: z.url() }).nullish(),
});

type Collection = Exclude<keyof z.infer<typeof Page>, 'next'>;

async function namesIn(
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

function inRegion(collection: 'images' | 'keys', filter?: Record<string, string>): Lister {
  return async (session, { variables: { IBMVPC_REGION = '' } }, signal) => {
    const names = REGION.test(IBMVPC_REGION) ? await namesIn(session, IBMVPC_REGION, collection, signal, filter) : [];
    return names.map((name) => ({ value: name, label: name }));
  };
}

interface Spec {
  region: string;
  vpc: string;
  controlPlaneLoadBalancer: { name?: string };
  /** With this, the provider deletes only what it made itself. */
  network: object;
}

/** The provider takes over a VPC, a subnet or a load balancer of the name that it wants, anywhere in the region. */
const checkName: NameCheck = async (session, answers, objects, signal) => {
  const { name, variables } = answers;
  const spec = specIn<Spec>(objects, 'IBMVPCCluster');
  const region = spec?.region ?? variables.IBMVPC_REGION;
  if (!region) return cannotLook(answers, 'Slipway cannot tell the region from the template.');
  const find = async (collection: Collection, isWanted: (one: string) => boolean): Promise<string | undefined> =>
    (await namesIn(session, region, collection, signal)).find(isWanted);

  const balancers = [spec?.controlPlaneLoadBalancer?.name ?? `${name}-load-balancer`, `${name}-lb-public`];
  const [vpc, subnet, balancer] = await Promise.all([
    find('vpcs', (one) => !spec?.network && one === (spec?.vpc ?? vpcOf(answers))),
    find('subnets', (one) => one === `${name}-subnet` || one.startsWith(`${name}-subnet-${region}-`)),
    find('load_balancers', (one) => balancers.includes(one)),
  ]);
  const taken = subnet ?? balancer;
  if (taken || !vpc) return nameFinding(answers, region, taken);
  return block(
    'IBMVPC_NAME',
    `The region already has a VPC called ${vpc}, which would be deleted with the cluster.`,
    'Give the VPC a new name, with IBMVPC_NAME or in your template.',
  );
};

const checkImage: ImageCheck = async (session, answers, signal) => {
  const { IBMVPC_REGION: region = '' } = answers.variables;
  return imageFinding(answers, 'IBMVPC_IMAGE_NAME', region, await namesIn(session, region, 'images', signal));
};

export const account = ibmAccount(
  {
    async IBMVPC_RESOURCEGROUP({ token, accountId }, _answers, signal) {
      const url = `https://resource-controller.cloud.ibm.com/v2/resource_groups?account_id=${encodeURIComponent(accountId)}`;
      const { resources } = await getJson(url, token, Groups, {
        what: 'the list of resource groups',
        remedy: REMEDY,
        signal,
      });
      return resources.map(({ id, name }) => ({ value: id, label: name, detail: id }));
    },
    IBMVPC_IMAGE_NAME: inRegion('images', { visibility: 'private' }),
    IBMVPC_SSHKEY_NAME: inRegion('keys'),
  },
  checkName,
  checkImage,
);
