import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { type CheckResult, type Finding, warn } from '../../../../shared/common/checks.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Account } from '../account.ts';
import { imageFinding } from '../cloud/image-check.ts';
import { nameFinding, specIn } from '../cloud/name-check.ts';
import { listChoices } from './choices.ts';
import { addressOf, call, endpointsOf, type Session, signIn, versioned } from './keystone.ts';
import { hasLoadBalancer, isUnchecked } from './login.ts';
import { findAccounts } from './sources.ts';

const NEEDED = ['compute', 'network', 'image'];

function servicesCheck(session: Session, answers: Answers): CheckResult {
  const base = { id: 'services', title: 'OpenStack services' };
  const regions = [...new Set(endpointsOf(session, 'compute', answers).flatMap(({ region }) => region ?? []))];
  const fix =
    regions.length > 0 ? `Set OPENSTACK_REGION_NAME to one of: ${regions.join(', ')}.` : 'Check OPENSTACK_INTERFACE.';
  const inRegion = { ...base, status: 'block', fix, field: 'variables.OPENSTACK_REGION_NAME' } as const;
  if (regions.length > 1 && !answers.variables.OPENSTACK_REGION_NAME)
    return { ...inRegion, detail: 'This cloud has several regions.' };
  const missing = NEEDED.filter((service) => !addressOf(session, service, answers));
  if (missing.length > 0)
    return { ...inRegion, detail: `The catalog has no ${missing.join(' or ')} service for this region.` };
  if (!answers.template && hasLoadBalancer(answers) && !addressOf(session, 'load-balancer', answers)) {
    return {
      ...base,
      status: 'block',
      detail: 'This cloud has no load balancer service (Octavia).',
      fix: 'Set OPENSTACK_API_SERVER_FRONT to floating-ip, with one control plane.',
      field: 'variables.OPENSTACK_API_SERVER_FRONT',
    };
  }
  return { ...base, status: 'pass', detail: 'The catalog has all that the cluster needs.' };
}

function transportChecks(answers: Answers): CheckResult[] {
  const base = { id: 'certificate', title: 'Connection to OpenStack' };
  if (URL.parse(answers.variables.OPENSTACK_AUTH_URL ?? '')?.protocol === 'http:') {
    const fix = 'Use an https:// address, if the cloud has one.';
    return [{ ...base, ...warn('OPENSTACK_AUTH_URL', 'Your credentials travel unencrypted.', fix) }];
  }
  if (!isUnchecked(answers)) return [];
  const fix = 'Give its CA certificate in OPENSTACK_CACERT, and turn the check on.';
  return [{ ...base, ...warn('OPENSTACK_VERIFY', 'The cloud’s certificates are not checked.', fix) }];
}

interface Spec {
  identityRef: { region?: string };
  apiServerLoadBalancer: { enabled?: boolean };
}

/** The provider finds its network, security groups and load balancer by name alone. */
async function checkName(given: Answers, objects: Manifest[], signal: AbortSignal): Promise<Finding> {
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

/** By name, since the list of all is cut short. */
async function checkImage(answers: Answers, signal: AbortSignal): Promise<Finding | undefined> {
  const session = await signIn(answers, signal);
  const address = addressOf(session, 'image', answers);
  if (!address) return undefined;
  const url = versioned(
    address,
    'v2',
    `images?name=${encodeURIComponent(answers.variables.OPENSTACK_IMAGE_NAME ?? '')}`,
  );
  const Images = z.object({ images: z.array(z.object({ name: z.string() })) });
  const { body } = await call(url, Images, answers, { headers: { 'x-auth-token': session.token }, signal });
  const names = body.images.map(({ name }) => name);
  return imageFinding(answers, 'OPENSTACK_IMAGE_NAME', `The project ${session.project.name}`, names);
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
  async checks(answers, signal) {
    return [servicesCheck(await signIn(answers, signal), answers), ...transportChecks(answers)];
  },
  checkName,
  checkImage,
};
