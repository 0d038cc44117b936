import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, pass } from '../../../../shared/common/checks.ts';
import { cannotLook, isMachineOf, nameFinding, specIn } from '../cloud/name-check.ts';
import { getJson } from '../cloud/token-api.ts';
import { type Check, ibmAccount, type NameCheck, type Session } from '../ibm/iam.ts';
import { groupsOf, imagesFinding } from '../ibm/machines.ts';
import { HONOURS, regionOfZone } from './questions.ts';

/** Power Virtual Server's entry in IBM Cloud's catalog. */
const SERVICE_ID = 'abd259f0-9990-11e8-acc8-b9f54a8f1661';
const INSTANCES = 'https://resource-controller.cloud.ibm.com/v2/resource_instances';
const Workspaces = z.object({
  resources: z.array(z.object({ guid: z.string(), name: z.string(), region_id: z.string().regex(/^[a-z\d-]+$/) })),
  next_url: z.string().nullish(),
});
const Servers = z.object({ pvmInstances: z.array(z.object({ serverName: z.string() })) });
const Images = z.object({ images: z.array(z.object({ name: z.string() })) });
const Networks = z.object({ networks: z.array(z.object({ name: z.string() })) });

type Workspace = z.infer<typeof Workspaces>['resources'][number];

async function workspaces({ token }: Session, signal: AbortSignal): Promise<Workspace[]> {
  const remedy = 'Give the key’s owner access to Workspace for Power Virtual Server.';
  const found = [];
  let query = `?type=service_instance&resource_id=${SERVICE_ID}`;
  while (query) {
    const page = await getJson(INSTANCES + query, token, Workspaces, {
      what: 'the list of workspaces',
      remedy,
      signal,
    });
    found.push(...page.resources);
    query = page.next_url ? new URL(page.next_url, INSTANCES).search : '';
  }
  return found;
}

function listIn<Shape>(
  { token, accountId }: Session,
  { guid, region_id: zone }: Workspace,
  collection: 'pvm-instances' | 'images' | 'networks',
  shape: z.ZodType<Shape>,
  signal: AbortSignal,
): Promise<Shape> {
  const url = `https://${regionOfZone(zone)}.power-iaas.cloud.ibm.com/pcloud/v1/cloud-instances/${guid}/${collection}`;
  return getJson(url, token, shape, {
    what: `the list of ${collection === 'pvm-instances' ? 'virtual servers' : collection}`,
    remedy: 'Give the key’s owner the Manager role on the workspace.',
    headers: { crn: `crn:v1:bluemix:public:power-iaas:${zone}:a/${accountId}:${guid}::` },
    signal,
  });
}

/** The name check reports one that is missing. */
async function chosenWorkspace(
  session: Session,
  { variables }: Answers,
  signal: AbortSignal,
): Promise<Workspace | undefined> {
  return (await workspaces(session, signal)).find(({ guid }) => guid === variables.IBMPOWERVS_SERVICE_INSTANCE_ID);
}

const checkImage: Check = async (session, answers, signal) => {
  const workspace = await chosenWorkspace(session, answers, signal);
  if (!workspace) return undefined;
  const names = (await listIn(session, workspace, 'images', Images, signal)).images.map(({ name }) => name);
  const place = `The workspace ${workspace.name}`;
  return imagesFinding(answers, groupsOf(answers, HONOURS), { variable: 'IBMPOWERVS_IMAGE_NAME', place, names });
};

const checkNetwork: Check = async (session, answers, signal) => {
  const { IBMPOWERVS_ZONE: zone, IBMPOWERVS_NETWORK_NAME: wanted = '' } = answers.variables;
  const workspace = await chosenWorkspace(session, answers, signal);
  if (!workspace) return undefined;
  const { name, region_id: own } = workspace;
  if (own !== zone) return block('IBMPOWERVS_ZONE', `The workspace ${name} is in ${own}, not ${zone}.`, `Use ${own}.`);
  const names = (await listIn(session, workspace, 'networks', Networks, signal)).networks.map((one) => one.name);
  if (names.includes(wanted)) return pass(`${wanted} in ${zone}`);
  const fix = names.length > 0 ? `Choose one that it has: ${names.join(', ')}.` : 'Create a public subnet in it.';
  return block('IBMPOWERVS_NETWORK_NAME', `The workspace ${name} has no network ${JSON.stringify(wanted)}.`, fix);
};

/** The provider takes over a server that has its machine's name, and a workspace that it is to make. */
const checkName: NameCheck = async (session, answers, objects, signal) => {
  const spec = specIn<{ serviceInstance: { id?: string; name?: string } }>(objects, 'IBMPowerVSCluster');
  const { id, name } = spec?.serviceInstance ?? { id: answers.variables.IBMPOWERVS_SERVICE_INSTANCE_ID };
  if (!id && !name) return cannotLook(answers, 'Slipway cannot tell the workspace from the template.');
  const workspace = (await workspaces(session, signal)).find((one) => (id ? one.guid === id : one.name === name));
  if (!workspace && !id) return nameFinding(answers, 'the account', undefined);
  if (!workspace)
    return block(
      'IBMPOWERVS_SERVICE_INSTANCE_ID',
      `The account has no workspace ${id} that this key can see.`,
      'Choose one that it has.',
    );

  const { pvmInstances } = await listIn(session, workspace, 'pvm-instances', Servers, signal);
  const taken = pvmInstances.map(({ serverName }) => serverName).find(isMachineOf(answers, objects));
  return nameFinding(answers, `the workspace ${workspace.name}`, taken && `The virtual server ${taken}`);
};

export const account = ibmAccount({
  listers: {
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
  },
  checkName,
  checkImage,
  checks: { 'powervs-network': { title: 'Data center and network', check: checkNetwork } },
});
