// The one account of the answers, in the forms that the provider and the cloud controller manager read.
import type { Answers } from '../../../../shared/common/answers.ts';
import { toKubeYaml } from '../../../../shared/node/yaml/write.ts';
import { gcfgSection } from '../cloud/gcfg.ts';
import { AUTH_TYPES } from './account-questions.ts';

/** The `auth` of a clouds.yaml. */
type Auth = Record<string, string | undefined>;

interface Named {
  id?: string;
  name?: string;
}

/** Never both, which OpenStack's clients refuse. */
function named(id: string | undefined, name: string | undefined): Named | undefined {
  if (id) return { id };
  return name ? { name } : undefined;
}

export interface Login {
  user: Named & { domain?: Named; password?: string };
  project?: Named & { domain?: Named };
  credential?: Named & { secret?: string };
}

export function loginOf({ variables }: Answers): Login {
  const the = (thing: string): Named | undefined =>
    named(variables[`OPENSTACK_${thing}_ID`], variables[`OPENSTACK_${thing}_NAME`]);
  const domain = the('USER_DOMAIN') ?? { name: 'Default' };
  const within = (one: Named | undefined, where: Named): Named & { domain?: Named } =>
    one?.name ? { ...one, domain: where } : { ...one };
  const user = within(named(variables.OPENSTACK_USER_ID, variables.OPENSTACK_USERNAME), domain);
  if (variables.OPENSTACK_AUTH_TYPE === AUTH_TYPES.password) {
    const project = within(the('PROJECT'), the('PROJECT_DOMAIN') ?? domain);
    return { user: { ...user, password: variables.OPENSTACK_PASSWORD }, project };
  }
  return {
    user,
    credential: { ...the('APPLICATION_CREDENTIAL'), secret: variables.OPENSTACK_APPLICATION_CREDENTIAL_SECRET },
  };
}

function authOf(answers: Answers): Auth {
  const { user, project, credential } = loginOf(answers);
  return {
    auth_url: answers.variables.OPENSTACK_AUTH_URL,
    username: user.name,
    user_id: user.id,
    password: user.password,
    user_domain_name: user.domain?.name,
    user_domain_id: user.domain?.id,
    project_name: project?.name,
    project_id: project?.id,
    project_domain_name: project?.domain?.name,
    project_domain_id: project?.domain?.id,
    application_credential_id: credential?.id,
    application_credential_name: credential?.name,
    application_credential_secret: credential?.secret,
  };
}

export function isUnchecked({ variables }: Answers): boolean {
  return variables.OPENSTACK_VERIFY === 'false';
}

export function cloudsYaml(answers: Answers): string {
  const { OPENSTACK_CLOUD = '', OPENSTACK_REGION_NAME, OPENSTACK_INTERFACE } = answers.variables;
  const cloud = {
    auth_type: loginOf(answers).credential ? 'v3applicationcredential' : 'v3password',
    auth: authOf(answers),
    region_name: OPENSTACK_REGION_NAME,
    endpoint_type: OPENSTACK_INTERFACE,
    verify: !isUnchecked(answers),
  };
  return toKubeYaml({ clouds: { [OPENSTACK_CLOUD]: cloud } });
}

/** `caFile` is where the reader finds the CA certificate, if there is one. */
export function cloudConf(answers: Answers, caFile: string): string {
  const { variables } = answers;
  const auth = Object.entries(authOf(answers)).map(
    ([key, value]) => [key.replace('project', 'tenant').replaceAll('_', '-'), value] as const,
  );
  const global = gcfgSection('Global', {
    ...Object.fromEntries(auth),
    region: variables.OPENSTACK_REGION_NAME,
    'os-endpoint-type': variables.OPENSTACK_INTERFACE,
    'ca-file': variables.OPENSTACK_CACERT && caFile,
    'tls-insecure': isUnchecked(answers) ? 'true' : undefined,
  });
  const loadBalancers = gcfgSection('LoadBalancer', {
    enabled: String(hasLoadBalancer(answers)),
    'floating-network-id': variables.OPENSTACK_EXTERNAL_NETWORK_ID,
  });
  return `${global}\n${loadBalancers}`;
}

export function hasLoadBalancer({ variables }: Answers): boolean {
  return variables.OPENSTACK_API_SERVER_FRONT !== 'floating-ip';
}
