import * as z from 'zod';
import { block, type Finding, pass } from '../../../../shared/common/checks.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import { worstOf } from '../cloud/findings.ts';
import { cannotLook, nameFinding, specIn, unlessMissing } from '../cloud/name-check.ts';
import { getJson } from '../cloud/token-api.ts';
import { type Check, ibmAccount, type Lister, type NameCheck, type Session } from '../ibm/iam.ts';
import { groupsOf, imagesFinding } from '../ibm/machines.ts';
import { bootVolumeVariable, HONOURS, REGION, vpcOf } from './questions.ts';

const Groups = z.object({ resources: z.array(z.object({ id: z.string(), name: z.string() })) });

const REMEDY = 'Give the key’s owner access to VPC Infrastructure Services and the resource group.';

/** Only an image has a size. */
const Entry = z.object({ name: z.string(), minimum_provisioned_size: z.number().optional() });
const Named = z.array(Entry).default([]);
const Profile = z.object({ vcpu_count: z.object({ value: z.number().optional() }) });
const API_VERSION = { version: '2025-01-01', generation: '2' };
const Page = z.object({
  images: Named,
  keys: Named,
  vpcs: Named,
  subnets: Named,
  load_balancers: Named,
  next: z.object({ href: z.url() }).nullish(),
});

type Collection = Exclude<keyof z.infer<typeof Page>, 'next'>;

function addressOf(region: string, path: string, query: URLSearchParams): string {
  // The region becomes part of the host that the token is sent to.
  if (!REGION.test(region))
    throw new InputError('invalid-answers', `${JSON.stringify(region)} is not a region.`, {
      remedy: 'Name one such as eu-de.',
    });
  return `https://${region}.iaas.cloud.ibm.com/v1/${path}?${query.toString()}`;
}

async function entriesIn(
  { token }: Session,
  region: string,
  collection: Collection,
  signal: AbortSignal,
  filter: Record<string, string> = {},
): Promise<z.infer<typeof Entry>[]> {
  const query = new URLSearchParams({ ...API_VERSION, limit: '100', ...filter });
  const entries = [];
  for (;;) {
    const call = { what: `the list of ${collection}`, remedy: REMEDY, signal };
    const page = await getJson(addressOf(region, collection, query), token, Page, call);
    entries.push(...page[collection]);
    const start = page.next && new URL(page.next.href).searchParams.get('start');
    if (!start) return entries;
    query.set('start', start);
  }
}

async function namesIn(...where: Parameters<typeof entriesIn>): Promise<string[]> {
  return (await entriesIn(...where)).map(({ name }) => name);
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

const checkImage: Check = async (session, answers, signal) => {
  const { IBMVPC_REGION: region = '' } = answers.variables;
  const images = await entriesIn(session, region, 'images', signal);
  const groups = groupsOf(answers, HONOURS);
  for (const { isControlPlane, variables, fieldOf } of groups) {
    const [image, variable] = [variables.IBMVPC_IMAGE_NAME, bootVolumeVariable(isControlPlane)];
    const least = images.find(({ name }) => name === image)?.minimum_provisioned_size ?? 0;
    if (Number(variables[variable]) >= least) continue;
    const detail = `${image} needs a boot volume of ${least} GiB, not ${variables[variable]}.`;
    return { status: 'block', detail, fix: 'Give a larger volume, or a smaller image.', field: fieldOf(variable) };
  }
  const names = images.map(({ name }) => name);
  return imagesFinding(answers, groups, { variable: 'IBMVPC_IMAGE_NAME', place: region, names });
};

const checkProfiles: Check = async ({ token }, answers, signal) => {
  const { IBMVPC_REGION: region = '' } = answers.variables;
  const findings = groupsOf(answers, HONOURS).map(async ({ isControlPlane, variables, fieldOf }): Promise<Finding> => {
    const { IBMVPC_PROFILE: name = '' } = variables;
    const url = addressOf(region, `instance/profiles/${encodeURIComponent(name)}`, new URLSearchParams(API_VERSION));
    const profile = await getJson(url, token, Profile, { what: `a look at ${name}`, remedy: REMEDY, signal }).catch(
      unlessMissing,
    );
    const about = { status: 'block', fix: 'Choose another.', field: fieldOf('IBMVPC_PROFILE') } as const;
    if (!profile) return { ...about, detail: `${region} has no instance profile ${name}.` };
    if (isControlPlane && profile.vcpu_count.value === 1)
      return { ...about, detail: `${name} has 1 vCPU, and a control plane needs 2.` };
    return pass(`${region} offers ${name}.`);
  });
  return worstOf(await Promise.all(findings));
};

const checkKey: Check = async (session, { variables }, signal) => {
  const { IBMVPC_REGION: region = '', IBMVPC_SSHKEY_NAME: name } = variables;
  if (!name) return undefined;
  return (await namesIn(session, region, 'keys', signal)).includes(name)
    ? pass(name)
    : block('IBMVPC_SSHKEY_NAME', `${region} has no SSH key ${name}.`, 'Add it there, or leave the answer empty.');
};

export const account = ibmAccount({
  listers: {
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
  checks: {
    'ibmcloud-profiles': { title: 'Instance profiles', check: checkProfiles },
    'ibmcloud-key': { title: 'SSH key', check: checkKey },
  },
});
