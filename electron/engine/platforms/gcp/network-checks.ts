// Whether a network that is already there can hold the cluster. The provider changes none of it but its firewall rules.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import type { SiteRange } from '../account.ts';
import { unlessMissing } from '../cloud/name-check.ts';
import { nameIn } from './inventory.ts';
import { groupsOf } from './machines.ts';
import { NEW_SUBNETS, networkOf } from './questions.ts';
import type { Session } from './session.ts';

const Network = z.object({
  autoCreateSubnetworks: z.boolean().optional(),
  subnetworks: z.array(z.string()).default([]),
});
const Subnet = z.object({ name: z.string(), ipCidrRange: z.string() });
const Nat = z.object({
  sourceSubnetworkIpRangesToNat: z.string().optional(),
  subnetworks: z.array(z.object({ name: z.string() })).default([]),
});
const Router = z.object({ network: z.string(), nats: z.array(Nat).default([]) });

export interface ExistingNetwork {
  name: string;
  /** `projects/PROJECT`, which with a shared VPC is the host. */
  home: string;
  isCustom: boolean;
  /** Those in the cluster's region. */
  subnets: z.infer<typeof Subnet>[];
}

export async function findNetwork(session: Session, answers: Answers): Promise<ExistingNetwork | undefined> {
  const { GCP_NETWORK_PROJECT: project = session.project, GCP_REGION: region } = answers.variables;
  const [name, home] = [networkOf(answers), `projects/${encodeURIComponent(project)}`];
  const network = await session
    .get(`${home}/global/networks/${encodeURIComponent(name)}`, Network)
    .catch(unlessMissing);
  if (!network) return undefined;
  const inRegion = `/regions/${region}/subnetworks/`;
  // Of a shared VPC, a service project is often shown only the subnets that it may use.
  const named = groupsOf(answers).map(({ variables }) => variables.GCP_SUBNET_NAME);
  const subnets = network.subnetworks
    .filter((link) => link.includes(inRegion) && (project === session.project || named.includes(nameIn(link))))
    .map((link) => session.get(home + inRegion + nameIn(link), Subnet));
  return { name, home, isCustom: network.autoCreateSubnetworks === false, subnets: await Promise.all(subnets) };
}

export function rangesOf(network: ExistingNetwork | undefined): SiteRange[] {
  return (
    network?.subnets.map(({ name, ipCidrRange }) => ({ what: `the subnet ${name}`, at: ipCidrRange })) ?? NEW_SUBNETS
  );
}

/** In a network in auto mode, a region's own subnet has the network's name. */
export function subnetsInUse(answers: Answers): string[] {
  return [...new Set(groupsOf(answers).map(({ variables }) => variables.GCP_SUBNET_NAME ?? networkOf(answers)))];
}

function subnetProblem(answers: Answers, { name, isCustom, subnets }: ExistingNetwork): Finding | undefined {
  const region = answers.variables.GCP_REGION;
  const names = subnets.map((subnet) => subnet.name);
  const group = groupsOf(answers).find(({ variables: { GCP_SUBNET_NAME: subnet } }) =>
    subnet ? !names.includes(subnet) : isCustom,
  );
  if (!group) return undefined;
  const subnet = group.variables.GCP_SUBNET_NAME;
  const choices = names.length > 0 ? `: ${names.join(', ')}` : '';
  return {
    status: 'block',
    detail: subnet
      ? `The network ${name} has no subnet ${subnet} in ${region}.`
      : `The network ${name} is in custom mode, so the machines need a subnet.`,
    fix: `Set GCP_SUBNET_NAME to one of its subnets in ${region}${choices}.`,
    field: group.fieldOf('GCP_SUBNET_NAME'),
  };
}

export async function checkNetwork(
  session: Session,
  answers: Answers,
  network: ExistingNetwork | undefined,
): Promise<Finding> {
  const { GCP_REGION: region, GCP_NETWORK_PROJECT: host } = answers.variables;
  const name = networkOf(answers);
  if (host === session.project)
    return block('GCP_NETWORK_PROJECT', `${host} is the cluster’s own project.`, 'Leave GCP_NETWORK_PROJECT out.');
  if (!network) {
    if (groupsOf(answers).every(({ variables }) => !variables.GCP_SUBNET_NAME))
      return pass(`The network ${name} will be created, with Cloud NAT.`);
    const detail = `The project ${host ?? session.project} has no network ${name}.`;
    return block('GCP_NETWORK_NAME', detail, 'Name the network that the subnet is in.');
  }
  const problem = subnetProblem(answers, network);
  if (problem) return problem;
  const routers = await session.list('compute', `${network.home}/regions/${region}/routers`, 'items', Router);
  const nats = routers.filter((router) => nameIn(router.network) === name).flatMap((router) => router.nats);
  const cutOff = subnetsInUse(answers).find(
    (subnet) =>
      !nats.some(
        (nat) =>
          nat.sourceSubnetworkIpRangesToNat !== 'LIST_OF_SUBNETWORKS' ||
          nat.subnetworks.some((one) => nameIn(one.name) === subnet),
      ),
  );
  if (!cutOff) return pass(`The network ${name} has Cloud NAT in ${region}. A delete leaves it.`);
  const detail = `The subnet ${cutOff} has no Cloud NAT in ${region}. With no other way out, the machines cannot reach their API server or pull images.`;
  return warn('GCP_NETWORK_NAME', detail, 'Add Cloud NAT to it, or name a network that does not exist yet.');
}
