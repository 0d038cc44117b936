// Entra ID and one subscription, for a recording proxy. It keeps what it is given and checks none of it.
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestHome } from '../home.ts';
import type { Recorded, Reply } from '../recording-proxy.ts';

/** The provider looks it up for every machine, whether or not that is in an availability set. */
const ALIGNED = {
  resourceType: 'availabilitySets',
  name: 'Aligned',
  zones: [],
  capabilities: [{ name: 'MaximumPlatformFaultDomainCount', value: '3' }],
  restrictions: [],
};

export const [TENANT, CLIENT, SUBSCRIPTION] = ['1', '2', '3'].map((digit) =>
  '00000000-0000-0000-0000-000000000000'.replaceAll('0', digit),
);
export const ACCOUNT = { AZURE_TENANT_ID: TENANT, AZURE_CLIENT_ID: CLIENT, AZURE_SUBSCRIPTION_ID: SUBSCRIPTION };
export const TOKEN = 'AzureTokenCanary7be41c09d2';
export const REFUSAL = 'does not have authorization to perform action';
export const DENIED: Reply = {
  status: 403,
  body: { error: { code: 'AuthorizationFailed', message: `The client ${REFUSAL}` } },
};
const MISSING: Reply = { status: 404, body: { error: { code: 'ResourceNotFound', message: 'It was not found.' } } };

/** As Azure's built-in roles have them, but for most of what they leave out. */
export const OWNER = { actions: ['*'], notActions: [] };
export const CONTRIBUTOR = {
  actions: ['*'],
  notActions: ['Microsoft.Authorization/*/Delete', 'Microsoft.Authorization/*/Write'],
};
export const READER = { actions: ['*/read'], notActions: [] };

export function size(name: string, { cpus = 2, zones = ['1', '2', '3'], restrictions = [] as object[], ...more } = {}) {
  const capabilities = {
    vCPUs: cpus,
    MemoryGB: cpus * 4,
    CpuArchitectureType: 'x64',
    HyperVGenerations: 'V1,V2',
    ...more,
  };
  return {
    resourceType: 'virtualMachines',
    name,
    family: `standard${/_(\D+)/.exec(name)![1]}Family`,
    zones,
    capabilities: Object.entries(capabilities).map(([key, value]) => ({ name: key, value: String(value) })),
    restrictions,
  };
}

export const quota = (value: string, limit: number, currentValue = 0) => ({
  name: { value, localizedValue: value },
  currentValue,
  limit,
});

interface Setting {
  /** Whether this request for a token has the right proof. */
  isOurs?: (request: Recorded) => boolean;
  refuses?: (request: Recorded) => boolean;
  roles?: object[];
  sizes?: ReturnType<typeof size>[];
  quotas?: object[];
  /** Of the Cluster API project's image. */
  versions?: string[];
  /** By their paths below the subscription. */
  resources?: Record<string, object>;
}

/** A network in the resource group `nets`, whose one subnet has a security group. */
export function existingNetwork(ports = '6443') {
  const folder = '/resourceGroups/nets/providers/Microsoft.Network';
  const id = `/subscriptions/${SUBSCRIPTION}${folder}/networkSecurityGroups/guard`;
  const subnet = { name: 'all', properties: { addressPrefix: '192.168.8.0/24', networkSecurityGroup: { id } } };
  const rule = { access: 'Allow', direction: 'Inbound', destinationPortRange: ports };
  const resources = {
    '/resourceGroups/nets': { location: 'westeurope' },
    [`${folder}/virtualNetworks/ours`]: {
      location: 'westeurope',
      properties: { addressSpace: { addressPrefixes: ['192.168.0.0/20'] }, subnets: [subnet] },
    },
    [`${folder}/virtualNetworks/ours/subnets/all`]: subnet,
    [`${folder}/networkSecurityGroups/guard`]: { properties: { securityRules: [{ properties: rule }] } },
  };
  const variables = {
    AZURE_VNET_NAME: 'ours',
    AZURE_VNET_RESOURCE_GROUP: 'nets',
    AZURE_CONTROL_PLANE_SUBNET: 'all',
    AZURE_NODE_SUBNET: 'all',
  };
  return { resources, variables };
}

export function azureApi(setting: Setting = {}) {
  const { isOurs = () => true, refuses = () => false, roles = [OWNER], versions = ['1.34.3'] } = setting;
  const { sizes = ['B2s', 'D2s_v5'].map((name) => size(`Standard_${name}`)), quotas = [quota('cores', 100)] } = setting;
  /** By their paths in lower case. */
  const held = new Map<string, any>();
  let addresses = 0;

  function keep(path: string, given: any) {
    const properties = { ...given.properties, provisioningState: 'Succeeded' };
    if (/publicIPAddresses/i.test(path)) properties.ipAddress = `203.0.113.${++addresses}`;
    const resource = {
      ...given,
      id: `/subscriptions/${SUBSCRIPTION}${path}`,
      name: path.split('/').at(-1),
      properties,
    };
    held.set(path.toLowerCase(), resource);
    return resource;
  }
  for (const [path, resource] of Object.entries(setting.resources ?? {})) keep(path, resource);

  function signIn(request: Recorded): Reply | undefined {
    const { origin, pathname } = request.url;
    const tenant = `${origin}/${TENANT}`;
    if (pathname.endsWith('/discovery/instance'))
      return { body: { tenant_discovery_endpoint: `${tenant}/v2.0/.well-known/openid-configuration`, metadata: [] } };
    if (pathname.endsWith('/openid-configuration')) {
      const [token_endpoint, authorization_endpoint] = ['token', 'authorize'].map(
        (at) => `${tenant}/oauth2/v2.0/${at}`,
      );
      return { body: { token_endpoint, authorization_endpoint, issuer: `${tenant}/v2.0` } };
    }
    if (pathname !== `/${TENANT}/oauth2/v2.0/token`) return undefined;
    if (isOurs(request)) return { body: { access_token: TOKEN, token_type: 'Bearer', expires_in: 3600 } };
    const error_description = 'AADSTS7000215: Invalid client secret provided.\r\nTrace ID: 1';
    return { status: 401, body: { error: 'invalid_client', error_description } };
  }

  function read(path: string, { searchParams }: URL): object | undefined {
    if (path === '') return { displayName: 'Trial', state: 'Enabled' };
    if (path === '/locations') {
      const place = (name: string, regionType: string) => ({ name, displayName: name, metadata: { regionType } });
      return { value: [place('europe', 'Logical'), place('westeurope', 'Physical')] };
    }
    if (path.endsWith('/skus')) {
      const location = /'(.*)'/.exec(searchParams.get('$filter') ?? '')?.[1];
      const skus = [...sizes, ALIGNED];
      return { value: skus.map(({ zones, ...sku }) => ({ ...sku, locationInfo: [{ location, zones }] })) };
    }
    if (path.endsWith('/permissions')) return { value: roles };
    if (path.endsWith('/usages')) return { value: path.includes('microsoft.compute') ? quotas : [] };
    if (/\/(resources|inboundnatrules)$/.test(path)) return { value: [] };
    const [, image] = path.split('/images/capi-ubun2-2404');
    if (image === '') return { properties: { architecture: 'x64', hyperVGeneration: 'V1' } };
    if (image === '/versions') return { value: versions.map((name) => ({ name })) };
    if (image) return versions.includes(image.replace('/versions/', '')) ? {} : undefined;
    const tagged = held.get(path.replace('/providers/microsoft.resources/tags/default', ''));
    return held.get(path) ?? (tagged && { properties: { tags: tagged.tags ?? {} } });
  }

  function respond(request: Recorded): Reply | undefined {
    const { url, method, headers, body } = request;
    if (url.host.startsWith('login.')) return signIn(request);
    if (headers.authorization !== `Bearer ${TOKEN}`) return { status: 401 };
    if (refuses(request)) return DENIED;
    const path = decodeURIComponent(url.pathname).replaceAll(/\/+/g, '/').replace(`/subscriptions/${SUBSCRIPTION}`, '');
    const key = path.toLowerCase();
    if (method === 'PUT') return { body: keep(path, JSON.parse(body)) };
    if (method === 'DELETE') {
      for (const other of held.keys()) if (`${other}/`.startsWith(`${key}/`)) held.delete(other);
      return { status: 204, body: '' };
    }
    const found = read(key, url);
    return found ? { body: found } : MISSING;
  }
  return { respond, held };
}

/** What `az login` records of a subscription. */
export const loginEntry = (more: object = {}) => ({
  id: SUBSCRIPTION,
  name: 'Trial',
  state: 'Enabled',
  user: { name: 'ada@example.test', type: 'user' },
  isDefault: true,
  tenantId: TENANT,
  environmentName: 'AzureCloud',
  ...more,
});

/** A profile as az writes it, and a script in the place of az, which by default prints a token as az 2.45 does. */
export function azLogin(home: TestHome, { subscriptions = [loginEntry()] as unknown[], script = '' } = {}) {
  const AZURE_CONFIG_DIR = home.env.AZURE_CONFIG_DIR!;
  mkdirSync(AZURE_CONFIG_DIR, { recursive: true });
  writeFileSync(join(AZURE_CONFIG_DIR, 'azureProfile.json'), `\uFEFF${JSON.stringify({ subscriptions })}`);
  const printed = JSON.stringify({ accessToken: TOKEN, expiresOn: '2099-01-02 03:04:05.000000', tokenType: 'Bearer' });
  const az = join(AZURE_CONFIG_DIR, 'az');
  writeFileSync(az, `#!/bin/sh\n${script || `echo '${printed}'`}\n`);
  chmodSync(az, 0o755);
  return { AZURE_CONFIG_DIR, PATH: `${dirname(az)}:${process.env.PATH}` };
}
