import * as z from 'zod';
import { getJson } from '../cloud/token-api.ts';
import { ibmAccount, type Check, type Lister } from './iam.ts';
import { REGION, vpcOf } from './questions.ts';

const Named = z.array(z.object({ name: z.string() })).default([]);
const Page = z.object({ images: Named, keys: Named, vpcs: Named });
const Groups = z.object({ resources: z.array(z.object({ id: z.string(), name: z.string() })) });
const remedy = 'Give the key’s owner access to VPC Infrastructure Services and the resource group, or type the answer.';

/** The first hundred. Any other can be typed. */
function inRegion(collection: 'images' | 'keys' | 'vpcs', filter: Record<string, string> = {}): Lister {
  return async ({ token }, { variables: { IBMVPC_REGION = '' } }, signal) => {
    // The region becomes part of the host that the token is sent to.
    if (!REGION.test(IBMVPC_REGION)) return [];
    const query = new URLSearchParams({ version: '2025-01-01', generation: '2', limit: '100', ...filter });
    const url = `https://${IBMVPC_REGION}.iaas.cloud.ibm.com/v1/${collection}?${query.toString()}`;
    const page = await getJson(url, token, Page, { what: `the list of ${collection}`, remedy, signal });
    return page[collection].map(({ name }) => ({ value: name, label: name }));
  };
}

/** The provider would take a VPC of that name over, and delete it with the cluster. */
const vpcIsNew: Check = async (session, answers, signal) => {
  const base = { id: 'vpc-name', title: 'VPC name' };
  const name = vpcOf(answers);
  const isTaken = (await inRegion('vpcs')(session, answers, signal)).some(({ value }) => value === name);
  if (!isTaken) return { ...base, status: 'pass', detail: `The region has no VPC called ${name} yet.` };
  return {
    ...base,
    // A user's template may name its VPC in another way.
    status: answers.template ? 'warn' : 'block',
    detail: `The region already has a VPC called ${name}, which would be deleted with the cluster.`,
    fix: 'Set IBMVPC_NAME to a new name.',
    field: 'variables.IBMVPC_NAME',
  };
};

export const account = ibmAccount(
  {
    async IBMVPC_RESOURCEGROUP({ token, accountId }, _answers, signal) {
      const url = `https://resource-controller.cloud.ibm.com/v2/resource_groups?account_id=${encodeURIComponent(accountId)}`;
      const { resources } = await getJson(url, token, Groups, { what: 'the list of resource groups', remedy, signal });
      return resources.map(({ id, name }) => ({ value: id, label: name, detail: id }));
    },
    IBMVPC_IMAGE_NAME: inRegion('images', { visibility: 'private' }),
    IBMVPC_SSHKEY_NAME: inRegion('keys'),
  },
  vpcIsNew,
);
