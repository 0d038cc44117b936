import type { Answers } from '../../../../shared/common/answers.ts';
import type { Choice } from '../../../../shared/common/platforms.ts';
import {
  activeImages,
  externalNetworks,
  flavors,
  floatingIps,
  keyPairs,
  routers,
  subnets,
  zonesOf,
} from './inventory.ts';
import { Project } from './project.ts';

type Listing = (project: Project) => Promise<Choice[]>;

const byName = (name: string): Choice => ({ value: name, label: name });
const byId = ({ id, name }: { id: string; name: string }): Choice => ({ value: id, label: name || id, detail: id });

const listFlavors: Listing = async (project) =>
  (await flavors(project)).map(({ name, vcpus, ram, disk }) => ({
    ...byName(name),
    detail: `${vcpus} vCPUs, ${ram} MiB, ${disk} GiB disk`,
  }));

const LISTINGS: Record<string, Listing> = {
  OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: listFlavors,
  OPENSTACK_NODE_MACHINE_FLAVOR: listFlavors,
  OPENSTACK_SSH_KEY_NAME: async (project) => (await keyPairs(project)).map(byName),
  OPENSTACK_FAILURE_DOMAIN: async (project) => (await zonesOf(project, 'compute')).map(byName),
  OPENSTACK_IMAGE_NAME: async (project) =>
    [...new Set((await activeImages(project)).flatMap(({ name }) => name || []))].map(byName),
  OPENSTACK_EXTERNAL_NETWORK_ID: async (project) => (await externalNetworks(project)).map(byId),
  OPENSTACK_SUBNET_ID: async (project) =>
    (await subnets(project, { ip_version: '4' })).map((subnet) => ({ ...byId(subnet), detail: subnet.cidr })),
  OPENSTACK_ROUTER_ID: async (project) => (await routers(project)).map(byId),
  OPENSTACK_API_SERVER_FLOATING_IP: async (project) =>
    (await floatingIps(project)).flatMap(({ port_id, floating_ip_address: at }) => (port_id ? [] : byName(at))),
};

export async function listChoices(variable: string, answers: Answers, signal: AbortSignal): Promise<Choice[]> {
  const listing = LISTINGS[variable];
  return listing ? listing(await Project.open(answers, signal)) : [];
}
