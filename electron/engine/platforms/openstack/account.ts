import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Finding } from '../../../../shared/common/checks.ts';
import type { ResolvedPool } from '../../../../shared/common/pools.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Account, SiteRange } from '../account.ts';
import { nameFinding, specIn } from '../cloud/name-check.ts';
import { runChecks } from './checks.ts';
import { listChoices } from './choices.ts';
import { chosenImages, floatingIps, subnets, versionOf, zonesOf } from './inventory.ts';
import { signIn } from './keystone.ts';
import { hasLoadBalancer } from './login.ts';
import { checkImage } from './machine-checks.ts';
import { Project, type Service } from './project.ts';
import { holdsOwnAddress } from './questions.ts';
import { findAccounts } from './sources.ts';

interface Spec {
  identityRef: { region?: string };
  apiServerLoadBalancer: { enabled?: boolean };
}

/** The provider finds its network, security groups and load balancer by name alone. */
async function checkName(given: Answers, objects: Manifest[], signal: AbortSignal): Promise<Finding> {
  const spec = specIn<Spec>(objects, 'OpenStackCluster');
  const region = spec?.identityRef?.region;
  const answers = region ? { ...given, variables: { ...given.variables, OPENSTACK_REGION_NAME: region } } : given;
  const project = await Project.open(answers, signal);

  async function find(service: Service, collection: string, name: string): Promise<string | undefined> {
    // The provider cannot use a service that the catalog lacks either.
    if (!project.has(service)) return undefined;
    const key = collection.replace('lbaas/', '').replace('-', '_');
    return (await project.list(service, `${collection}?name=${name}`, key, z.unknown())).length > 0 ? name : undefined;
  }

  const cluster = `cluster-${CLUSTER_NAMESPACE}-${answers.name}`;
  const isBalanced = answers.template ? spec?.apiServerLoadBalancer?.enabled : hasLoadBalancer(answers);
  const taken =
    (await find('network', 'networks', `k8s-clusterapi-${cluster}`)) ??
    (await find('network', 'security-groups', `k8s-${cluster}-secgroup-controlplane`)) ??
    (isBalanced ? await find('load-balancer', 'lbaas/loadbalancers', `k8s-clusterapi-${cluster}-kubeapi`) : undefined);
  return nameFinding(answers, `the project ${project.session.project.name}`, taken);
}

async function site(answers: Answers, signal: AbortSignal): Promise<SiteRange[]> {
  const id = answers.variables.OPENSTACK_SUBNET_ID;
  if (!id || answers.template) return [];
  return (await subnets(await Project.open(answers, signal), { id })).flatMap(({ cidr, dns_nameservers }) => [
    { what: 'the machines’ subnet', at: cidr },
    ...dns_nameservers.map((at) => ({ what: 'a DNS server', at })),
  ]);
}

async function zones(answers: Answers, { diskGiB }: ResolvedPool, signal: AbortSignal): Promise<string[]> {
  const project = await Project.open(answers, signal);
  // Cinder makes each boot volume in its default zone, and a cloud with several may refuse to attach it in another.
  if (diskGiB && project.has('block-storage') && (await zonesOf(project, 'block-storage')).length > 1) return [];
  const all = await zonesOf(project, 'compute');
  return all.length > 1 ? all.toSorted() : [];
}

/** The provider frees the floating IP only with the instance that has it, so a create that failed early leaves it. */
async function releaseEndpoint(answers: Answers, address: string, signal: AbortSignal): Promise<void> {
  if (!holdsOwnAddress(answers)) return;
  const project = await Project.open(answers, signal);
  const mark = `Created by cluster-api-provider-openstack cluster ${CLUSTER_NAMESPACE}-${answers.name}`;
  const [left] = await floatingIps(project, { floating_ip_address: address });
  if (left?.description === mark && !left.port_id)
    await project.request('DELETE', project.url('network', `floatingips/${left.id}`), z.unknown());
}

export const account: Account = {
  find: findAccounts,
  async test(answers, signal) {
    const { user, project } = await signIn(answers, signal);
    return { status: 'connected', identity: `${user.name} in the project ${project.name}` };
  },
  async owner(answers, signal) {
    const { user, project } = await signIn(answers, signal);
    return { noun: 'OpenStack project', id: project.id, holder: `${user.name} in the project ${project.id}` };
  },
  list: listChoices,
  checks: async (answers, signal) => runChecks(await Project.open(answers, signal)),
  checkName,
  checkImage: async (answers, signal) => checkImage(await Project.open(answers, signal)),
  async imageVersions(answers, signal) {
    if (!answers.variables.OPENSTACK_IMAGE_NAME) return [];
    return (await chosenImages(await Project.open(answers, signal))).flatMap((image) => versionOf(image) ?? []);
  },
  site,
  zones,
  releaseEndpoint,
};
