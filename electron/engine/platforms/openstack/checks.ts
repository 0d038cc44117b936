import * as z from 'zod';
import { type CheckResult, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { toFailure } from '../../../../shared/common/errors.ts';
import { flavors } from './inventory.ts';
import { endpointsOf, versioned } from './keystone.ts';
import { hasLoadBalancer, isUnchecked } from './login.ts';
import { checkFlavors, checkImage, checkKeyPair, checkZones } from './machine-checks.ts';
import { checkAllowedRanges, checkDns, checkExternalNetwork, checkSubnet } from './network-checks.ts';
import type { Project, Service } from './project.ts';
import { checkQuota } from './quota-check.ts';

const NEEDED: Service[] = ['compute', 'network', 'image'];

function regionFault(project: Project): Finding | undefined {
  const { answers, session } = project;
  const regions = [...new Set(endpointsOf(session, 'compute', answers).flatMap(({ region }) => region ?? []))];
  const fix =
    regions.length > 0 ? `Set OPENSTACK_REGION_NAME to one of: ${regions.join(', ')}.` : 'Check OPENSTACK_INTERFACE.';
  const inRegion = { status: 'block', fix, field: 'variables.OPENSTACK_REGION_NAME' } as const;
  if (regions.length > 1 && !answers.variables.OPENSTACK_REGION_NAME)
    return { ...inRegion, detail: 'This cloud has several regions.' };
  const missing = NEEDED.filter((service) => !project.has(service));
  if (missing.length === 0) return undefined;
  return { ...inRegion, detail: `The catalog has no ${missing.join(' or ')} service for this region.` };
}

function checkOctavia(project: Project): Finding {
  const { answers } = project;
  if (answers.template || !hasLoadBalancer(answers) || project.has('load-balancer'))
    return pass('The catalog has all that the cluster needs.');
  return {
    status: 'block',
    detail: 'This cloud has no load balancer service (Octavia).',
    fix: 'Set OPENSTACK_API_SERVER_FRONT to floating-ip, with one control plane.',
    field: 'variables.OPENSTACK_API_SERVER_FRONT',
  };
}

function transportChecks({ answers }: Project): CheckResult[] {
  const base = { id: 'certificate', title: 'Connection to OpenStack' };
  if (URL.parse(answers.variables.OPENSTACK_AUTH_URL ?? '')?.protocol === 'http:') {
    const fix = 'Use an https:// address, if the cloud has one.';
    return [{ ...base, ...warn('OPENSTACK_AUTH_URL', 'Your credentials travel unencrypted.', fix) }];
  }
  if (!isUnchecked(answers)) return [];
  const fix = 'Give its CA certificate in OPENSTACK_CACERT, and turn the check on.';
  return [{ ...base, ...warn('OPENSTACK_VERIFY', 'The cloud’s certificates are not checked.', fix) }];
}

/** Each cloud has its own policy, which cannot be read, so only the roles that mean the same everywhere are judged. */
async function checkRights(project: Project): Promise<Finding> {
  const { user, roles, application_credential: credential } = project.session;
  const names = roles.map(({ name }) => name).toSorted();
  const fix = 'Sign in with an application credential that has the role member, no access rules and no expiry.';
  const warning = (detail: string): Finding => ({ status: 'warn', detail, fix });
  if (names.length > 0 && names.every((name) => /(reader|observer)$/.test(name)))
    return { status: 'block', detail: `This sign-in can only read: its roles are ${names.join(', ')}.`, fix };
  if (names.includes('admin')) return warning('This sign-in has the role admin, and the cluster keeps a copy of it.');
  if (credential) {
    const path = `users/${user.id}/application_credentials/${credential.id}`;
    const Terms = z.object({ expires_at: z.string().nullish(), access_rules: z.array(z.unknown()).nullish() });
    const url = versioned(project.answers.variables.OPENSTACK_AUTH_URL ?? '', 'v3', path);
    const { application_credential: terms } = await project.request(
      'GET',
      url,
      z.object({ application_credential: Terms }),
    );
    if (terms.access_rules?.length) return warning('The credential has access rules, which may refuse the provider.');
    if (terms.expires_at)
      return warning(`The credential expires on ${terms.expires_at.slice(0, 10)}. No machine can join after that.`);
  }
  return pass(`The roles are ${names.join(', ')}.`);
}

/** Credentials that may build a cluster need not be allowed to look at everything, unless `isVital`. */
async function result(id: string, title: string, finding: Promise<Finding>, isVital = false): Promise<CheckResult> {
  const found = await finding.catch((error: unknown): Finding => {
    const { message, remedy } = toFailure(error);
    return { status: isVital ? 'block' : 'warn', detail: `Not checked. ${message}`, fix: remedy };
  });
  return { id: `openstack-${id}`, title, ...found };
}

/** A template of the user's chooses these in its own way. */
function templateChecks(project: Project): Promise<CheckResult>[] {
  const { variables, apiAllowedRanges } = project.answers;
  const subnet = variables.OPENSTACK_SUBNET_ID;
  const all = flavors(project);
  const sizes = all.then((found) => checkFlavors(project, found));
  const quota = all.then((found) => checkQuota(project, found));
  return [
    result('image', 'Image', checkImage(project)),
    result('flavors', 'Flavors', sizes),
    result('key-pair', 'Key pair', checkKeyPair(project)),
    result('zones', 'Availability zones', checkZones(project)),
    result('external-network', 'External network', checkExternalNetwork(project)),
    ...(subnet ? [result('subnet', 'Subnet', checkSubnet(project, subnet))] : []),
    result('dns', 'DNS servers', checkDns(project)),
    ...(apiAllowedRanges?.length ? [result('ranges', 'Allowed ranges', checkAllowedRanges(project), true)] : []),
    result('quota', 'Quota', quota),
  ];
}

export async function runChecks(project: Project): Promise<CheckResult[]> {
  const fault = regionFault(project);
  const services = { id: 'services', title: 'OpenStack services', ...(fault ?? checkOctavia(project)) };
  const inRegion = fault || project.answers.template ? [] : templateChecks(project);
  const rest = await Promise.all([result('rights', 'Rights', checkRights(project)), ...inRegion]);
  return [services, ...transportChecks(project), ...rest];
}
