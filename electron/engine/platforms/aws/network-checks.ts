import {
  DescribeAccountAttributesCommand,
  DescribeAddressesCommand,
  type AccountAttributeName,
  EC2Client,
  paginateDescribeNatGateways,
} from '@aws-sdk/client-ec2';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { SiteRange } from '../account.ts';
import { block, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { filters, type Subnet, subnetsOf, vpcs } from './inventory.ts';
import { subnetIdsOf } from './problems.ts';
import type { Session } from './session.ts';
import { clusterZones } from './zones.ts';

const ADDRESS_QUOTA = 'vpc-max-elastic-ips';

/** A VPC may have more ranges than the one that it was made with. */
export async function rangesOfVpc(session: Session, id: string): Promise<SiteRange[]> {
  return (await vpcs(new EC2Client(session), { 'vpc-id': id }))
    .flatMap(({ CidrBlockAssociationSet = [] }) => CidrBlockAssociationSet)
    .filter(({ CidrBlockState }) => CidrBlockState?.State !== 'disassociated')
    .map(({ CidrBlock = '' }) => ({ what: `the range of ${id}`, at: CidrBlock }));
}

export function checkNetwork(ec2: EC2Client, answers: Answers): Promise<Finding> {
  const { AWS_VPC_ID: vpc } = answers.variables;
  return vpc ? checkOwnVpc(ec2, vpc, answers) : checkAddressQuota(ec2, answers);
}

async function checkAddressQuota(ec2: EC2Client, answers: Answers): Promise<Finding> {
  const [{ AccountAttributes = [] }, { Addresses = [] }, { length: needed }] = await Promise.all([
    ec2.send(new DescribeAccountAttributesCommand({ AttributeNames: [ADDRESS_QUOTA as AccountAttributeName] })),
    ec2.send(new DescribeAddressesCommand()),
    clusterZones(ec2, answers),
  ]);
  const attribute = AccountAttributes.find(({ AttributeName }) => AttributeName === ADDRESS_QUOTA);
  const quota = Number(attribute?.AttributeValues?.[0]?.AttributeValue ?? Infinity);
  const needs = `A new VPC needs ${needed} Elastic IP address${needed === 1 ? '' : 'es'}`;
  if (Addresses.length + needed <= quota) return pass(`${needs}.`);
  // Only a warning, because this attribute can lag behind a quota that was raised.
  return warn(
    'AWS_ZONE_COUNT',
    `${needs}, and ${Addresses.length} of the region’s ${quota} are in use.`,
    'Release some, set a lower AWS_ZONE_COUNT, or raise the quota in Service Quotas.',
  );
}

/**
 * The provider lets the nodes in by the NAT gateway in the first public subnet of each of their zones. Nodes that leave
 * by another way are shut out, and if it finds no gateway at all it lets every address in. `subnets` are in its order.
 */
async function withUnknownWayOut(client: EC2Client, vpc: string, subnets: Subnet[]): Promise<Subnet | undefined> {
  const forMachines = subnets.filter(({ isPublic }) => !isPublic);
  const searched = forMachines.map(({ zone }) => subnets.find((one) => one.isPublic && one.zone === zone)?.id);
  const query = { Filter: filters({ 'vpc-id': vpc }).Filters };
  const known = (await Array.fromAsync(paginateDescribeNatGateways({ client }, query)))
    .flatMap(({ NatGateways = [] }) => NatGateways)
    .filter(({ SubnetId, NatGatewayAddresses }) => searched.includes(SubnetId) && NatGatewayAddresses?.[0]?.PublicIp);
  return forMachines.find(({ natGateway }) => !known.some(({ NatGatewayId }) => NatGatewayId === natGateway));
}

async function checkOwnVpc(ec2: EC2Client, id: string, answers: Answers): Promise<Finding> {
  const { AWS_REGION: region, AWS_LOAD_BALANCER_SCHEME: scheme } = answers.variables;
  const [[vpc], all] = await Promise.all([vpcs(ec2, { 'vpc-id': id }), subnetsOf(ec2, id)]);
  if (!vpc?.CidrBlock) return block('AWS_VPC_ID', `${region} has no VPC ${id}.`, 'Choose another, or a new one.');

  const wanted = subnetIdsOf(answers);
  const subnets = wanted.flatMap((one) => all.filter((subnet) => subnet.id === one));
  const foreign = wanted.find((one) => !subnets.some((subnet) => subnet.id === one));
  if (foreign) return block('AWS_SUBNET_IDS', `${id} has no subnet ${foreign}.`, 'Choose subnets of that VPC.');
  const forMachines = subnets.filter(({ isPublic }) => !isPublic);
  if (forMachines.length === 0) {
    const fix = 'Add a subnet that reaches the internet through a NAT gateway, or use a new VPC.';
    return block('AWS_SUBNET_IDS', 'The instances need a private subnet, and all of these are public.', fix);
  }
  const unserved = forMachines.find(({ zone }) => !subnets.some((one) => one.isPublic && one.zone === zone));
  if (unserved && scheme !== 'internal') {
    const detail = `An internet-facing load balancer needs a public subnet in ${unserved.zone}.`;
    return block('AWS_SUBNET_IDS', detail, 'Add one, or make the load balancer internal.');
  }
  const isGuarded = scheme !== 'internal' && answers.apiAllowedRanges?.length;
  const hidden = isGuarded ? await withUnknownWayOut(ec2, id, subnets) : undefined;
  if (hidden) {
    return {
      status: 'block',
      detail: `${hidden.id} does not reach the internet through a NAT gateway in one of these public subnets, so the provider cannot tell its nodes from strangers.`,
      fix: 'Name the subnet of that NAT gateway in AWS_SUBNET_IDS, or set AWS_LOAD_BALANCER_SCHEME to internal.',
      field: 'apiAllowedRanges',
    };
  }
  const closed = forMachines.find(({ hasWayOut }) => !hasWayOut);
  if (!closed) return pass(`${id} (${vpc.CidrBlock}), with ${subnets.length} of its subnets.`);
  const detail = `${closed.id} has no default route, so instances there may not reach AWS or pull images.`;
  return warn('AWS_SUBNET_IDS', detail, 'Route it through a NAT gateway.');
}
