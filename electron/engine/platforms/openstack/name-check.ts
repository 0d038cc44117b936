// The provider finds its network, security groups and load balancer by name alone.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { nameFinding, specIn } from '../cloud/name-check.ts';
import type { Finding } from '../../../../shared/common/checks.ts';
import { addressOf, call, signIn, versioned } from './keystone.ts';
import { hasLoadBalancer } from './login.ts';

interface Spec {
  identityRef: { region?: string };
  apiServerLoadBalancer: { enabled?: boolean };
}

export async function checkName(given: Answers, objects: Manifest[], signal: AbortSignal): Promise<Finding> {
  const spec = specIn<Spec>(objects, 'OpenStackCluster');
  const region = spec?.identityRef?.region;
  const answers = region ? { ...given, variables: { ...given.variables, OPENSTACK_REGION_NAME: region } } : given;
  const session = await signIn(answers, signal);

  async function find(service: string, collection: string, name: string): Promise<string | undefined> {
    // The provider cannot use a service that the catalog lacks either.
    const address = addressOf(session, service, answers);
    if (!address) return undefined;
    const key = collection.replace('lbaas/', '').replace('-', '_');
    const url = versioned(address, 'v2.0', `${collection}?name=${name}`);
    const request = { headers: { 'x-auth-token': session.token }, signal };
    const { body } = await call(url, z.object({ [key]: z.array(z.unknown()) }), answers, request);
    return body[key]?.length ? name : undefined;
  }

  const cluster = `cluster-${CLUSTER_NAMESPACE}-${answers.name}`;
  const isBalanced = answers.template ? spec?.apiServerLoadBalancer?.enabled : hasLoadBalancer(answers);
  const taken =
    (await find('network', 'networks', `k8s-clusterapi-${cluster}`)) ??
    (await find('network', 'security-groups', `k8s-${cluster}-secgroup-controlplane`)) ??
    (isBalanced ? await find('load-balancer', 'lbaas/loadbalancers', `k8s-clusterapi-${cluster}-kubeapi`) : undefined);
  return nameFinding(answers, `the project ${session.project.name}`, taken);
}
