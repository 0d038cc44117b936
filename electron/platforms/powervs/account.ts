import * as z from 'zod';
import { getJson } from '../cloud/token-api.ts';
import { ibmAccount, type Session } from '../ibmcloud/iam.ts';

/** Power Virtual Server's entry in IBM Cloud's catalog. */
const SERVICE_ID = 'abd259f0-9990-11e8-acc8-b9f54a8f1661';
const Workspaces = z.object({
  resources: z.array(z.object({ guid: z.string(), name: z.string(), region_id: z.string() })),
});

async function workspaces({ token }: Session, signal: AbortSignal): Promise<z.infer<typeof Workspaces>['resources']> {
  const url = `https://resource-controller.cloud.ibm.com/v2/resource_instances?type=service_instance&resource_id=${SERVICE_ID}`;
  const remedy = 'Give the key’s owner access to Workspace for Power Virtual Server, or type the answer.';
  return (await getJson(url, token, Workspaces, { what: 'the list of workspaces', remedy, signal })).resources;
}

export const account = ibmAccount({
  IBMPOWERVS_SERVICE_INSTANCE_ID: async (session, _answers, signal) =>
    (await workspaces(session, signal)).map(({ guid, name, region_id }) => ({
      value: guid,
      label: name,
      detail: region_id,
    })),
  IBMPOWERVS_ZONE: async (session, { variables }, signal) =>
    (await workspaces(session, signal))
      .filter(({ guid }) => guid === variables.IBMPOWERVS_SERVICE_INSTANCE_ID)
      .map(({ region_id }) => ({ value: region_id, label: region_id })),
});
