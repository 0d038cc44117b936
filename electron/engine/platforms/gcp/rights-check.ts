// Whether whoever signed in may make, and later delete, all that the provider does.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Finding, pass } from '../../../../shared/common/checks.ts';
import { type ExistingNetwork, subnetsInUse } from './network-checks.ts';
import type { Session } from './session.ts';

const Held = z.object({ permissions: z.array(z.string()).default([]) });
const MOST_TO_NAME = 6;

/** From `{ disks: 'get list' }`, `compute.disks.get` and `compute.disks.list`. */
export function computePermissions(verbs: Record<string, string>): string[] {
  return Object.entries(verbs).flatMap(([kind, all]) => all.split(' ').map((verb) => `compute.${kind}.${verb}`));
}

export function someOf(permissions: readonly string[]): string {
  const more = permissions.length - MOST_TO_NAME;
  return permissions.slice(0, MOST_TO_NAME).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

const ALWAYS = computePermissions({
  instances: 'create delete get setLabels setMetadata setServiceAccount setTags use',
  disks: 'create',
  instanceGroups: 'create delete get update use',
  healthChecks: 'create delete get useReadOnly',
  backendServices: 'create delete get use',
  targetTcpProxies: 'create delete get use',
  globalAddresses: 'create delete get use',
  globalForwardingRules: 'create delete get',
  globalOperations: 'get',
  zoneOperations: 'get',
  regions: 'get',
  zones: 'list',
});
const FOR_FIREWALL = computePermissions({ firewalls: 'create delete get', networks: 'updatePolicy' });
const FOR_NEW_NETWORK = computePermissions({
  networks: 'create delete',
  routers: 'create delete get',
  subnetworks: 'use',
});

/** `path` is that of a resource's testIamPermissions. */
export async function lackedOn(
  session: Session,
  api: 'compute' | 'iam' | 'cloudresourcemanager',
  path: string,
  permissions: readonly string[],
): Promise<string[]> {
  const held = await session.ask(api, path, Held, { permissions });
  return permissions.filter((permission) => !held.permissions.includes(permission));
}

export async function checkRights(
  session: Session,
  answers: Answers,
  network: ExistingNetwork | undefined,
): Promise<Finding> {
  const { who, project } = session;
  const { GCP_NETWORK_PROJECT: host, GCP_REGION: region } = answers.variables;
  const wanted = [...ALWAYS, ...(host ? [] : [...FOR_FIREWALL, ...(network ? [] : FOR_NEW_NETWORK)])];
  const lacking = await lackedOn(session, 'cloudresourcemanager', `projects/${project}:testIamPermissions`, wanted);
  if (lacking.length > 0) {
    const detail = `In the project ${project}, ${who} lacks ${someOf(lacking)}.`;
    return { status: 'block', detail, fix: 'Give it the Compute Admin role there.' };
  }
  for (const { name } of network?.subnets.filter((one) => subnetsInUse(answers).includes(one.name)) ?? []) {
    const path = `${network?.home}/regions/${region}/subnetworks/${name}/testIamPermissions`;
    if ((await lackedOn(session, 'compute', path, ['compute.subnetworks.use'])).length === 0) continue;
    const detail = `The subnet ${name} may not be used by ${who}.`;
    return { status: 'block', detail, fix: 'Give it the Compute Network User role on that subnet.' };
  }
  return pass(`The provider may build and delete the cluster as ${who}.`);
}
