// Whether the machines' service accounts exist, and the control planes' can do what the add-ons there need.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { unlessMissing } from '../cloud/name-check.ts';
import { groupsOf } from './machines.ts';
import { computePermissions, lackedOn, someOf } from './rights-check.ts';
import type { Session } from './session.ts';

const VARIABLE = 'GCP_CONTROL_PLANE_SERVICE_ACCOUNT';
const ACT_AS = 'iam.serviceAccounts.actAs';
const BASIC_ROLES = ['roles/editor', 'roles/owner'];

/** Without these, no node is ever initialised. */
const FOR_NODES = computePermissions({ instances: 'get', zones: 'list' });
const FOR_VOLUMES = computePermissions({
  disks: 'create delete get list resize setLabels use',
  instances: 'attachDisk detachDisk',
  zoneOperations: 'get',
});
const FOR_BALANCERS = computePermissions({
  addresses: 'create delete get',
  forwardingRules: 'create delete get',
  targetPools: 'create delete get addInstance removeInstance',
  httpHealthChecks: 'create delete get',
  instances: 'list',
  regionOperations: 'get',
});
const FOR_FIREWALL = computePermissions({ firewalls: 'create delete get update', networks: 'updatePolicy' });
const ROLES = ['compute.instanceAdmin.v1', 'compute.loadBalancerAdmin', 'compute.securityAdmin'];

const Project = z.object({ defaultServiceAccount: z.string() });
const ServiceAccount = z.object({ disabled: z.boolean().default(false) });
const Policy = z.object({
  bindings: z.array(z.object({ role: z.string(), members: z.array(z.string()).default([]) })).default([]),
});
const Role = z.object({ includedPermissions: z.array(z.string()).default([]) });
/** In older versions of a policy, a role that has a condition goes by another name. */
const POLICY_VERSION = 3;

/** Under the project `-`, Google would call an account that does not exist forbidden. */
function pathOf({ project }: Session, email: string): string {
  return `projects/${/@([a-z\d-]+)\.iam\./.exec(email)?.[1] ?? project}/serviceAccounts/${email}`;
}

/** The accounts of the control planes and of the pools, each with the field that first names it. */
async function accountsOf(session: Session, answers: Answers): Promise<Map<string, string>> {
  const own = answers.variables[VARIABLE] ?? (await session.get('', Project)).defaultServiceAccount;
  const accounts = new Map([[own, `variables.${VARIABLE}`]]);
  for (const { variables, fieldOf } of groupsOf(answers).slice(1)) {
    const email = variables.GCP_NODE_SERVICE_ACCOUNT;
    if (email && !accounts.has(email)) accounts.set(email, fieldOf('GCP_NODE_SERVICE_ACCOUNT'));
  }
  return accounts;
}

export async function checkServiceAccounts(session: Session, answers: Answers): Promise<Finding> {
  const accounts = await accountsOf(session, answers);
  for (const [email, field] of accounts) {
    const found = await session.ask('iam', pathOf(session, email), ServiceAccount).catch(unlessMissing);
    if (!found || found.disabled) {
      const detail = `The service account ${email} ${found ? 'is disabled' : 'does not exist'}.`;
      return { status: 'block', detail, fix: 'Name another, from IAM & Admin, Service Accounts.', field };
    }
    if ((await lackedOn(session, 'iam', `${pathOf(session, email)}:testIamPermissions`, [ACT_AS])).length > 0) {
      const detail = `No machine can be started as ${email} by ${session.who}.`;
      return { status: 'block', detail, fix: 'Give it the Service Account User role on that account.', field };
    }
  }
  return pass([...accounts.keys()].join(', '));
}

function rolesIn({ bindings }: z.infer<typeof Policy>, email: string): string[] {
  return bindings.filter(({ members }) => members.includes(`serviceAccount:${email}`)).map(({ role }) => role);
}

async function permissionsOf(session: Session, roles: readonly string[]): Promise<string[]> {
  const all = await Promise.all(roles.map((role) => session.ask('iam', role, Role)));
  return all.flatMap(({ includedPermissions }) => includedPermissions);
}

/** To attach a disk to a machine, the driver must be allowed to act as that machine's account. */
async function closedAccounts(session: Session, email: string, accounts: readonly string[]): Promise<string[]> {
  const closed = accounts.map(async (account) => {
    const path = `${pathOf(session, account)}:getIamPolicy?options.requestedPolicyVersion=${POLICY_VERSION}`;
    const roles = rolesIn(await session.ask('iam', path, Policy, {}), email);
    return (await permissionsOf(session, roles)).includes(ACT_AS) ? [] : [account];
  });
  return (await Promise.all(closed)).flat();
}

/** Google tests only a caller's own rights, so these are worked out from the roles that the project's policy gives. */
export async function checkControlPlaneRights(session: Session, answers: Answers): Promise<Finding> {
  const { project } = session;
  const accounts = [...(await accountsOf(session, answers)).keys()];
  const [email = ''] = accounts;
  const options = { requestedPolicyVersion: POLICY_VERSION };
  const roles = rolesIn(
    await session.ask('cloudresourcemanager', `projects/${project}:getIamPolicy`, Policy, { options }),
    email,
  );
  const basic = roles.find((role) => BASIC_ROLES.includes(role));
  if (basic) {
    const detail = `${email} has ${basic}, so any pod on a control plane can change the whole project.`;
    return warn(
      VARIABLE,
      detail,
      `Set ${VARIABLE} to an account that has only the roles ${ROLES.join(', ')}, and iam.serviceAccountUser on itself.`,
    );
  }

  const held = await permissionsOf(session, roles);
  const lackedOf = (wanted: string[]): string[] => wanted.filter((permission) => !held.includes(permission));
  const grant = (where: string, role: string): string =>
    `gcloud ${where} --member serviceAccount:${email} --role roles/${role}`;
  const onProject = ROLES.map((role) => grant(`projects add-iam-policy-binding ${project}`, role)).join(' && ');
  const fix = `Give it the roles ${ROLES.join(', ')} on the project itself, or set ${VARIABLE} to an account that has them.`;
  if (lackedOf(FOR_NODES).length > 0) {
    const detail = `${email} lacks ${someOf(lackedOf(FOR_NODES))}, so the cloud controller manager could not set up any node.`;
    return { ...block(VARIABLE, detail, fix), command: onProject };
  }
  const hasDriver = answers.variables.CLUSTER_STORAGE === 'csi';
  const purposes = {
    volumes: hasDriver ? FOR_VOLUMES : [],
    'LoadBalancer Services': [...FOR_BALANCERS, ...(answers.variables.GCP_NETWORK_PROJECT ? [] : FOR_FIREWALL)],
  };
  const lacks = Object.entries(purposes)
    .filter(([, wanted]) => lackedOf(wanted).length > 0)
    .map(([purpose, wanted]) => `For ${purpose}, ${email} lacks ${someOf(lackedOf(wanted))}.`);
  if (lacks.length > 0) return { ...warn(VARIABLE, lacks.join(' '), fix), command: onProject };

  const closed = !hasDriver || held.includes(ACT_AS) ? [] : await closedAccounts(session, email, accounts);
  if (closed.length === 0) return pass(`${email} has the rights that the cluster’s add-ons need.`);
  const detail = `${email} cannot attach a volume to a machine that runs as ${closed.join(' or ')}.`;
  const commands = closed.map((account) =>
    grant(`iam service-accounts add-iam-policy-binding ${account}`, 'iam.serviceAccountUser'),
  );
  return {
    ...warn(VARIABLE, detail, 'Give it the Service Account User role on each.'),
    command: commands.join(' && '),
  };
}
