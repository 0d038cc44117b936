// A stub of Google Cloud for a recording proxy: one project with one region, which keeps what is created in it.
import { generateKeyPairSync } from 'node:crypto';
import type { Recorded, Reply } from '../recording-proxy.ts';
import { formOf, verifiedToken } from './provider-trial.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { answersFor } from './provider-trial.ts';

const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const accountNamed = (name: string) => `${name}@trial-project.iam.gserviceaccount.com`;
export const [EMAIL, NODES, WORKERS] = ['slipway', 'nodes', 'workers'].map(accountNamed);
export const DEFAULT_ACCOUNT = '1-compute@developer.gserviceaccount.com';
export const PEM = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
export const KEY = {
  type: 'service_account',
  project_id: 'trial-project',
  private_key_id: '0123',
  private_key: PEM,
  client_email: EMAIL,
  token_uri: 'https://oauth2.googleapis.com/token',
};
/** As `gcloud auth application-default login` writes it. */
export const LOGIN = {
  account: '',
  client_id: '1-trial.apps.googleusercontent.com',
  client_secret: 'd-client-secret-of-gcloud',
  quota_project_id: 'billed-project',
  refresh_token: '1//0refresh-token-of-a-person',
  type: 'authorized_user',
  universe_domain: 'googleapis.com',
};
export const impersonating = (source: object) => ({
  delegates: [],
  service_account_impersonation_url: `https://iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/${NODES}:generateAccessToken`,
  source_credentials: source,
  type: 'impersonated_service_account',
});
export const pasted = (key: object = KEY) => ({
  GCP_KEY_FORM: 'text',
  GCP_B64ENCODED_CREDENTIALS: JSON.stringify(key),
});

export const PROJECT = 'projects/trial-project';
export const REGION = `${PROJECT}/regions/europe-west4`;
export const ZONES = ['a', 'b', 'c'].map((letter) => `europe-west4-${letter}`);
export const IMAGE = `${PROJECT}/global/images/node`;
export const PLACE = { GCP_REGION: 'europe-west4', IMAGE_ID: IMAGE };
export const linkTo = (path: string) => `https://www.googleapis.com/compute/v1/${path}`;
export const refusal = (status: number, message: string): Reply => ({
  status,
  body: { error: { code: status, message } },
});

export const machineType = (name: string, type: object, zones = ZONES) =>
  Object.fromEntries(zones.map((zone) => [`${PROJECT}/zones/${zone}/machineTypes/${name}`, type]));
export const region = (quotas: object[] = []) => ({
  [REGION]: {
    name: 'europe-west4',
    selfLink: linkTo(REGION),
    quotas,
    zones: ZONES.map((zone) => linkTo(`${PROJECT}/zones/${zone}`)),
  },
});
export const policy = (email: string, ...roles: string[]) => ({
  bindings: roles.map((role) => ({ role: `roles/${role}`, members: [`serviceAccount:${email}`] })),
});

/** A network in custom mode, with the subnet `machines` and Cloud NAT. */
export function networkIn(project: string) {
  const [network, place] = [`${project}/global/networks/office`, `${project}/regions/europe-west4`];
  const subnet = `${place}/subnetworks/machines`;
  return {
    [network]: {
      name: 'office',
      selfLink: linkTo(network),
      autoCreateSubnetworks: false,
      subnetworks: [linkTo(subnet)],
    },
    [subnet]: { name: 'machines', ipCidrRange: '10.10.0.0/20' },
    [`${place}/routers`]: { items: [{ network: linkTo(network), nats: [{}] }] },
    [`${project}/global/firewalls`]: {},
  };
}

/** Who a request's token stands for. Google's SDK may skip the exchange, and send a token that it signed itself. */
export function callerOf({ headers }: Recorded): string | undefined {
  const token = headers.authorization?.replace('Bearer ', '');
  return /^granted-to-(.*)/.exec(token ?? '')?.[1] ?? verifiedToken(token, publicKey)?.iss;
}

function grant(request: Recorded): Reply {
  const { assertion, refresh_token, client_id, client_secret } = formOf(request);
  const isLogin =
    [refresh_token, client_id, client_secret].join() ===
    [LOGIN.refresh_token, LOGIN.client_id, LOGIN.client_secret].join();
  const who = isLogin ? 'a-person' : verifiedToken(assertion, publicKey)?.iss;
  if (who) return { body: { access_token: `granted-to-${who}`, token_type: 'Bearer', expires_in: 3600 } };
  const error_description = assertion
    ? 'Invalid JWT Signature.'
    : `Token ${refresh_token} has been expired or revoked.`;
  return { status: 400, body: { error: 'invalid_grant', error_description } };
}

/**
 * `more` adds to what it holds, by the path below an API's version: a resource, or a function that gives the reply.
 * A function for a collection also answers what is created in it.
 */
export function google(more: Record<string, any> = {}) {
  const held: Record<string, any> = {
    [PROJECT]: { name: 'trial-project', defaultServiceAccount: DEFAULT_ACCOUNT },
    ...region(),
    [`${PROJECT}/zones`]: { items: ZONES.map((name) => ({ name })) },
    ...machineType('e2-standard-2', { guestCpus: 2, memoryMb: 8192, architecture: 'X86_64' }),
    ...machineType('n2-standard-4', { guestCpus: 4, memoryMb: 16_384, architecture: 'X86_64' }),
    [IMAGE]: {
      name: 'node',
      status: 'READY',
      architecture: 'X86_64',
      diskSizeGb: '20',
      labels: { kubernetes_version: 'v1-34-3' },
    },
    ...Object.fromEntries(
      [DEFAULT_ACCOUNT, NODES, WORKERS].map((email) => [`${PROJECT}/serviceAccounts/${email}`, { email }]),
    ),
    [`${PROJECT}:getIamPolicy`]: {
      bindings: [DEFAULT_ACCOUNT, NODES].flatMap((email) => policy(email, 'editor').bindings),
    },
    ...more,
  };
  const done = (path: string): Reply => ({
    body: { status: 'DONE', selfLink: linkTo(`${path.split('/', 2).join('/')}/global/operations/1`) },
  });
  function respond(request: Recorded): Reply {
    const { url, method, body } = request;
    if (url.href === KEY.token_uri) return grant(request);
    if (!callerOf(request)) return { status: 401 };
    const path = url.pathname.replace(/^(\/compute)?\/v1\//, '') + (url.searchParams.get('pageToken') ?? '');
    const target = /([^/]+):generateAccessToken$/.exec(path)?.[1];
    if (target) return { body: { accessToken: `granted-to-${target}`, expireTime: '2100-01-01T00:00:00Z' } };
    const found = held[path];
    if (typeof found === 'function') return found(request);
    if (path.endsWith('testIamPermissions')) return { body: JSON.parse(body) };
    if (path.endsWith('getIamPolicy')) return { body: found ?? {} };
    if (/\/operations\/|\/setLabels$/.test(path)) return done(path);
    if (method === 'POST') {
      const made = JSON.parse(body);
      // The API server's address is a name, so that calls to it end at the proxy too.
      held[`${path}/${made.name}`] = { ...made, address: 'api.trial.test', selfLink: linkTo(`${path}/${made.name}`) };
      return done(path);
    }
    if (!found) return refusal(404, 'The resource was not found');
    if (method === 'DELETE') delete held[path];
    return method === 'GET' ? { body: found } : done(path);
  }
  return Object.assign(respond, { held });
}

export const gcp = (variables = {}, more: Partial<Answers> = {}): Answers => ({
  ...answersFor('gcp', { ...pasted(), ...PLACE, ...variables }),
  kubernetesVersion: 'v1.34.3',
  ...more,
});

export const pool = (own: object) => ({
  workers: 4,
  pools: [
    { name: 'web', size: 2 },
    { name: 'batch', size: 2, ...own },
  ],
});
