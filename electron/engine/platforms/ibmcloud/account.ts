import * as z from 'zod';
import { getJson } from '../cloud/token-api.ts';
import { ibmAccount, type Lister } from '../ibm/iam.ts';
import { checkName } from './name-check.ts';
import { REGION } from './questions.ts';
import { namesIn, REMEDY as remedy } from './vpc-api.ts';

const Groups = z.object({ resources: z.array(z.object({ id: z.string(), name: z.string() })) });

function inRegion(collection: 'images' | 'keys', filter?: Record<string, string>): Lister {
  return async (session, { variables: { IBMVPC_REGION = '' } }, signal) => {
    const names = REGION.test(IBMVPC_REGION) ? await namesIn(session, IBMVPC_REGION, collection, signal, filter) : [];
    return names.map((name) => ({ value: name, label: name }));
  };
}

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
  checkName,
);
