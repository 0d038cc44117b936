// The availability zones that a cluster has, and those of them that can hold an instance type.
import { DescribeAvailabilityZonesCommand, DescribeInstanceTypeOfferingsCommand, EC2Client } from '@aws-sdk/client-ec2';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass } from '../../../../shared/common/checks.ts';
import { ignoring } from './errors.ts';
import { type MachineGroup, machineGroups } from './groups.ts';
import { filters, subnetsOf } from './inventory.ts';
import { subnetIdsOf, zoneCountOf } from './problems.ts';
import type { Session } from './session.ts';

/** In the order in which the provider takes them for a new VPC. It leaves out Local Zones, which are opted in to. */
async function regionZones(ec2: EC2Client): Promise<string[]> {
  const wanted = filters({ state: 'available', 'opt-in-status': 'opt-in-not-required' });
  const { AvailabilityZones = [] } = await ec2.send(new DescribeAvailabilityZonesCommand(wanted));
  return AvailabilityZones.flatMap(({ ZoneName }) => ZoneName ?? []).toSorted();
}

/** Those in which the cluster has a private subnet. */
export async function clusterZones(ec2: EC2Client, answers: Answers): Promise<string[]> {
  const { AWS_VPC_ID: vpc } = answers.variables;
  if (!vpc) return (await regionZones(ec2)).slice(0, zoneCountOf(answers));
  const wanted = subnetIdsOf(answers);
  const subnets = (await subnetsOf(ec2, vpc)).filter(({ id, isPublic }) => wanted.includes(id) && !isPublic);
  return [...new Set(subnets.map(({ zone }) => zone))];
}

/** Upstream's policy for the controllers lacks the right to ask this, and then every zone is taken to have the type. */
async function zonesOffering(ec2: EC2Client, type: string, zones: string[]): Promise<string[]> {
  const command = new DescribeInstanceTypeOfferingsCommand({
    LocationType: 'availability-zone',
    ...filters({ 'instance-type': type }),
  });
  const offerings = (await ec2.send(command).catch(ignoring(/^(AccessDenied|UnauthorizedOperation)/)))
    ?.InstanceTypeOfferings;
  return offerings ? zones.filter((zone) => offerings.some(({ Location }) => Location === zone)) : zones;
}

export async function zonesFor(session: Session, answers: Answers, type: string): Promise<string[]> {
  const ec2 = new EC2Client(session);
  return zonesOffering(ec2, type, await clusterZones(ec2, answers));
}

async function wayToAdd(ec2: EC2Client, zone: string, { variables }: Answers): Promise<string> {
  if (variables.AWS_VPC_ID) return `, or add a private subnet in ${zone} to AWS_SUBNET_IDS`;
  const count = (await regionZones(ec2)).indexOf(zone) + 1;
  return count > 0 ? `, or set AWS_ZONE_COUNT to ${count}` : '';
}

async function groupFault(
  ec2: EC2Client,
  group: MachineGroup,
  zones: string[],
  answers: Answers,
): Promise<Finding | undefined> {
  const foreign = group.zones.find((zone) => !zones.includes(zone));
  if (foreign) {
    return {
      status: 'block',
      detail: `The cluster has no subnet in ${foreign}.`,
      fix: `Choose among ${zones.join(', ')}${await wayToAdd(ec2, foreign, answers)}.`,
      field: `${group.zonesField}.${group.zones.indexOf(foreign)}`,
    };
  }
  const offered = await zonesOffering(ec2, group.type, zones);
  // A control plane may be put in any zone. A pool that names none is spread over those that have its type.
  const needed = group.isControlPlane || offered.length === 0 ? zones : group.zones;
  const lacking = needed.filter((zone) => !offered.includes(zone));
  if (lacking.length === 0) return undefined;
  const otherZones = offered.length > 0 && !group.isControlPlane ? `, or zones among ${offered.join(', ')}` : '';
  return {
    status: 'block',
    detail: `AWS does not offer ${group.type} in ${lacking.join(', ')}.`,
    fix: `Choose another instance type${otherZones}.`,
    field: group.typeField,
  };
}

export async function checkZones(ec2: EC2Client, answers: Answers): Promise<Finding> {
  const zones = await clusterZones(ec2, answers);
  if (zones.length === 0)
    return block('AWS_SUBNET_IDS', 'The cluster has no private subnet in any zone.', 'Name one of your VPC’s.');
  const faults = await Promise.all(machineGroups(answers).map((group) => groupFault(ec2, group, zones, answers)));
  return faults.find(Boolean) ?? pass(zones.join(', '));
}
