import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult } from '../../../../shared/common/checks.ts';
import type { Account } from '../account.ts';
import { warn } from '../cloud/findings.ts';
import { listChoices } from './choices.ts';
import { addressOf, endpointsOf, type Session, signIn } from './keystone.ts';
import { hasLoadBalancer, isUnchecked } from './login.ts';
import { checkName } from './name-check.ts';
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
};
