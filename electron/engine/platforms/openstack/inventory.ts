// What a project holds, read as the provider reads it.
import * as z from 'zod';
import { versionIn } from '../cloud/image-check.ts';
import type { Project } from './project.ts';
import { imageFilter } from './questions.ts';

const MAX_PAGES = 20;

const Flavor = z.object({ id: z.string(), name: z.string(), vcpus: z.number(), ram: z.number(), disk: z.number() });
export type Flavor = z.infer<typeof Flavor>;

const Image = z.object({
  name: z.string().nullish(),
  status: z.string(),
  min_disk: z.number().nullish(),
  min_ram: z.number().nullish(),
  virtual_size: z.number().nullish(),
  kubernetes_version: z.string().optional(),
  kube_version: z.string().optional(),
});
export type Image = z.infer<typeof Image>;

const Named = z.object({ id: z.string(), name: z.string() });
const Subnet = Named.extend({
  cidr: z.string(),
  ip_version: z.number(),
  enable_dhcp: z.boolean(),
  dns_nameservers: z.array(z.string()),
});
export type Subnet = z.infer<typeof Subnet>;
const Router = Named.extend({ external_gateway_info: z.object({ network_id: z.string() }).nullish() });
const FloatingIp = z.object({
  id: z.string(),
  floating_ip_address: z.string(),
  floating_network_id: z.string(),
  port_id: z.string().nullish(),
  description: z.string().nullish(),
});

const query = (filter: Record<string, string>): string => new URLSearchParams(filter).toString();

export async function flavors(project: Project): Promise<Flavor[]> {
  const Page = z.object({ flavors: z.array(Flavor), flavors_links: z.array(z.unknown()).default([]) });
  const all: Flavor[] = [];
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    // By marker, since a link may lead to an address behind the cloud's own proxy.
    const marker = all.at(-1)?.id;
    const page = await project.get('compute', `flavors/detail${marker ? `?${query({ marker })}` : ''}`, Page);
    all.push(...page.flavors);
    if (page.flavors_links.length === 0) break;
  }
  return all;
}

export async function keyPairs(project: Project): Promise<string[]> {
  const Pair = z.object({ keypair: z.object({ name: z.string() }) });
  return (await project.list('compute', 'os-keypairs', 'keypairs', Pair)).map(({ keypair }) => keypair.name);
}

export async function zonesOf(project: Project, service: 'compute' | 'block-storage'): Promise<string[]> {
  const Zone = z.object({ zoneName: z.string(), zoneState: z.object({ available: z.boolean() }) });
  const all = await project.list(service, 'os-availability-zone', 'availabilityZoneInfo', Zone);
  return all.flatMap(({ zoneName, zoneState }) => (zoneState.available ? zoneName : []));
}

/** The first 1000. */
export function activeImages(project: Project): Promise<Image[]> {
  return project.list('image', 'images?status=active&limit=1000', 'images', Image);
}

/** All that bear the name in the answers. */
export function chosenImages(project: Project): Promise<Image[]> {
  return project.list('image', `images?${query(imageFilter(project.answers))}`, 'images', Image);
}

/** From a property, or else from the name. */
export function versionOf({ kubernetes_version, kube_version, name }: Image): string | undefined {
  const property = kubernetes_version ?? kube_version ?? '';
  return versionIn(property) ?? versionIn(name ?? '');
}

export function externalNetworks(project: Project): Promise<z.infer<typeof Named>[]> {
  return project.list('network', 'networks?router:external=true', 'networks', Named);
}

export function subnets(project: Project, filter: Record<string, string>): Promise<Subnet[]> {
  return project.list('network', `subnets?${query(filter)}`, 'subnets', Subnet);
}

export function routers(project: Project, filter: Record<string, string> = {}): Promise<z.infer<typeof Router>[]> {
  return project.list('network', `routers?${query(filter)}`, 'routers', Router);
}

export function floatingIps(
  project: Project,
  filter: Record<string, string> = {},
): Promise<z.infer<typeof FloatingIp>[]> {
  return project.list('network', `floatingips?${query(filter)}`, 'floatingips', FloatingIp);
}
