// What an account holds in one region.
import {
  DescribeImagesCommand,
  DescribeRegionsCommand,
  type EC2Client,
  type Filter,
  type Image,
  paginateDescribeRouteTables,
  paginateDescribeSubnets,
  paginateDescribeVpcs,
  type Tag,
  type Vpc,
} from '@aws-sdk/client-ec2';

/** The account that the provider looks in when no image is named. */
const PROJECT_ACCOUNT = '819546954734';
export const PROJECT_SYSTEM = 'ubuntu-24.04';

export interface Subnet {
  id: string;
  zone: string;
  cidr: string;
  isPublic: boolean;
  /** It has a default route, to a gateway of any kind. */
  hasWayOut: boolean;
  /** The NAT gateway that its default route leads to, if it does. */
  natGateway?: string;
}

export function filters(values: Record<string, string>): { Filters: Filter[] } {
  return { Filters: Object.entries(values).map(([Name, value]) => ({ Name, Values: [value] })) };
}

export function nameIn(tags: Tag[] | undefined): string | undefined {
  return tags?.find(({ Key }) => Key === 'Name')?.Value;
}

export async function enabledRegions(ec2: EC2Client): Promise<string[]> {
  const { Regions = [] } = await ec2.send(new DescribeRegionsCommand());
  return Regions.flatMap(({ RegionName }) => RegionName ?? []).toSorted();
}

async function newestImages(ec2: EC2Client, wanted: Record<string, string>, Owners?: string[]): Promise<Image[]> {
  const { Images = [] } = await ec2.send(
    new DescribeImagesCommand({ Owners, ...filters({ state: 'available', ...wanted }) }),
  );
  return Images.toSorted((a, b) => (b.CreationDate ?? '').localeCompare(a.CreationDate ?? ''));
}

/** The provider's own look-up. `version` and `system` may be `*`. */
export function projectImages(ec2: EC2Client, version: string, system: string): Promise<Image[]> {
  const name = `capa-ami-${system}-?${version.replace(/^v/, '')}-*`;
  return newestImages(ec2, { 'owner-id': PROJECT_ACCOUNT, name, 'virtualization-type': 'hvm' });
}

export function ownImages(ec2: EC2Client): Promise<Image[]> {
  return newestImages(ec2, {}, ['self']);
}

/** The Kubernetes version in an image's tag or name, as the image builder writes them. */
export function versionOf({ Tags, Name = '' }: Image): string | undefined {
  const tagged = Tags?.find(({ Key }) => Key === 'kubernetes_version')?.Value;
  const version = /(?:^|-)v?(1\.\d{2}\.\d+)(?:-|$)/.exec(tagged ?? Name)?.[1];
  return version && `v${version}`;
}

export async function vpcs(client: EC2Client, wanted?: Record<string, string>): Promise<Vpc[]> {
  const pages = await Array.fromAsync(paginateDescribeVpcs({ client }, wanted ? filters(wanted) : {}));
  return pages.flatMap(({ Vpcs = [] }) => Vpcs);
}

/** As the provider tells them apart, a public subnet is one with a route to an internet gateway. */
export async function subnetsOf(client: EC2Client, vpc: string): Promise<Subnet[]> {
  const [subnetPages, tablePages] = await Promise.all([
    Array.fromAsync(paginateDescribeSubnets({ client }, filters({ 'vpc-id': vpc }))),
    Array.fromAsync(paginateDescribeRouteTables({ client }, filters({ 'vpc-id': vpc }))),
  ]);
  const tables = tablePages.flatMap(({ RouteTables = [] }) => RouteTables);
  const main = tables.find(({ Associations }) => Associations?.some(({ Main }) => Main));
  return subnetPages
    .flatMap(({ Subnets = [] }) => Subnets)
    .map(({ SubnetId: id = '', AvailabilityZone: zone = '', CidrBlock: cidr = '' }) => {
      const own = tables.find(({ Associations }) => Associations?.some(({ SubnetId }) => SubnetId === id));
      const routes = (own ?? main)?.Routes ?? [];
      const isPublic = routes.some(({ GatewayId }) => GatewayId?.startsWith('igw'));
      const wayOut = routes.find(({ DestinationCidrBlock }) => DestinationCidrBlock === '0.0.0.0/0');
      return { id, zone, cidr, isPublic, hasWayOut: wayOut !== undefined, natGateway: wayOut?.NatGatewayId };
    })
    .toSorted((a, b) => a.zone.localeCompare(b.zone));
}
