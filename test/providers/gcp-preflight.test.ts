// Each thing that Google Cloud's preflight passes, blocks or warns of. Its API is a stub on loopback.
import { expect, test } from 'vitest';
import { account } from '../../electron/engine/platforms/gcp/account.ts';
import { platformNamed } from '../../electron/engine/platforms/index.ts';
import type { Answers } from '../../shared/common/answers.ts';
import { withDefaults } from '../../shared/common/platforms.ts';
import {
  DEFAULT_ACCOUNT,
  google,
  IMAGE,
  linkTo,
  machineType,
  networkIn,
  NODES,
  policy,
  PROJECT,
  refusal,
  REGION,
  region,
  WORKERS,
  ZONES,
  gcp,
  pool,
} from '../support/clouds/google.ts';
import { proxyHere } from '../support/clouds/provider-trial.ts';
import type { Recorded } from '../support/recording-proxy.ts';

const signal = new AbortController().signal;

const permissions = (text: string) => ({ includedPermissions: text.split(' ').map((one) => `compute.${one}`) });
const every = (kinds: string, verbs: string) =>
  kinds
    .split(' ')
    .flatMap((kind) => verbs.split(' ').map((verb) => `${kind}.${verb}`))
    .join(' ');
const ROLES = {
  'roles/viewer': permissions('instances.get zones.list'),
  'roles/enough': permissions(
    every(
      'instances zones disks addresses forwardingRules targetPools httpHealthChecks firewalls networks zoneOperations regionOperations',
      'create delete get list update use resize setLabels attachDisk detachDisk addInstance removeInstance updatePolicy',
    ),
  ),
  'roles/iam.serviceAccountUser': { includedPermissions: ['iam.serviceAccounts.actAs'] },
};
const granted = (...roles: string[]) => ({ [`${PROJECT}:getIamPolicy`]: policy(DEFAULT_ACCOUNT, ...roles) });
const without =
  (lacked: string) =>
  ({ body }: Recorded) => ({
    body: { permissions: JSON.parse(body).permissions.filter((one: string) => one !== lacked) },
  });
const image = (fields: object) => ({
  [IMAGE]: { name: 'node', labels: { kubernetes_version: 'v1-34-3' }, ...fields },
});
const OFFICE = { GCP_NETWORK_NAME: 'office', GCP_SUBNET_NAME: 'machines' };
const SHARED = { ...OFFICE, GCP_NETWORK_PROJECT: 'host-project' };
const HOST = 'projects/host-project';
const rules = (...allowed: object[]) => ({
  ...networkIn(HOST),
  [`${HOST}/global/firewalls`]: {
    items: [
      {
        allowed: [{ IPProtocol: 'tcp', ports: ['6443'] }],
        sourceRanges: ['35.191.0.0/16', '130.211.0.0/22'],
        targetTags: ['trial'],
      },
      { allowed, sourceRanges: ['10.0.0.0/8'] },
      { allowed: [{ IPProtocol: 'all' }], sourceRanges: ['10.10.0.0/24'] },
    ].map((rule) => ({ ...rule, network: linkTo(`${HOST}/global/networks/office`) })),
  },
});
const TCP_AND_UDP = [{ IPProtocol: 'tcp' }, { IPProtocol: '17', ports: ['8000-9000'] }];
const SPOT = pool({ spot: true, machineType: 'n2-standard-4' });
const quota = (metric: string, limit: number, usage = 0) => ({ metric, limit, usage });

async function unpassed(answers: Answers, held: object) {
  const proxy = await proxyHere(google({ ...ROLES, ...granted('enough', 'iam.serviceAccountUser'), ...held }));
  const checks = await account.checks!(withDefaults(answers, platformNamed('gcp').info), signal, []);
  const changes = proxy.requests.filter(
    ({ method, url }) => method !== 'GET' && !/(token|IamPolicy|IamPermissions)$/.test(url.pathname),
  );
  expect(changes).toEqual([]);
  return checks
    .filter(({ status }) => status !== 'pass')
    .map(({ status, field = '', detail }) => `${status} ${field}: ${detail}`);
}

test.each<[string, Answers, object]>([
  ['the defaults', gcp(), {}],
  ['a subnet', gcp(OFFICE), networkIn(PROJECT)],
  ['a shared VPC that is open to flannel', gcp({ ...SHARED, POD_NETWORK: 'flannel' }), rules(...TCP_AND_UDP)],
  [
    'quotas that are just enough',
    gcp(),
    region([quota('CPUS', 8, 2), quota('SSD_TOTAL_GB', 150), quota('INSTANCES', -1)]),
  ],
  ['spot machines within their own quota', gcp({}, SPOT), region([quota('N2_CPUS', 0), quota('PREEMPTIBLE_CPUS', 8)])],
  [
    'an account that may act as itself alone',
    gcp(),
    {
      ...granted('enough'),
      [`${PROJECT}/serviceAccounts/${DEFAULT_ACCOUNT}:getIamPolicy`]: policy(DEFAULT_ACCOUNT, 'iam.serviceAccountUser'),
    },
  ],
])('passes %s', async (_, answers, held) => {
  expect(await unpassed(answers, held)).toEqual([]);
});

test.each<[string, Answers, object]>([
  ['block variables.GCP_REGION: The project has no region europe-west44', gcp({ GCP_REGION: 'europe-west44' }), {}],
  ['block pools.1.machineType: europe-west4 has no machine type e9-big', gcp({}, pool({ machineType: 'e9-big' })), {}],
  [
    'block variables.GCP_NODE_MACHINE_TYPE: europe-west4 has no zone europe-west4-f',
    gcp({}, pool({ zones: ['europe-west4-f'] })),
    {},
  ],
  [
    'europe-west4-c has no machine type c4-standard-4',
    gcp({ GCP_CONTROL_PLANE_MACHINE_TYPE: 'c4-standard-4' }),
    machineType('c4-standard-4', { guestCpus: 4, memoryMb: 15_360 }, ZONES.slice(0, 2)),
  ],
  [
    'too little for a control plane',
    gcp({ GCP_CONTROL_PLANE_MACHINE_TYPE: 'e2-micro' }),
    machineType('e2-micro', { guestCpus: 2, memoryMb: 1024 }),
  ],
  [
    'block pools.1.variables.IMAGE_ID: There is no usable image',
    gcp({}, pool({ variables: { IMAGE_ID: 'global/images/gone' } })),
    {},
  ],
  ['block variables.IMAGE_ID: node is for ARM64', gcp(), image({ architecture: 'ARM64' })],
  [
    'block pools.1.diskGiB: node needs a boot disk of 30 GB',
    gcp({}, pool({ diskGiB: 25 })),
    image({ diskSizeGb: '30' }),
  ],
  [
    'block variables.IMAGE_ID: node is labelled as Kubernetes v1.34.3, but the cluster is to run v1.35.0',
    gcp({}, { kubernetesVersion: 'v1.35.0' }),
    {},
  ],
  [
    'warn variables.IMAGE_ID: node is labelled as Kubernetes v1.34.3, but the cluster is to run v1.34.8',
    gcp({}, { kubernetesVersion: 'v1.34.8' }),
    {},
  ],
  [
    'block : The cluster needs 6 of the quota CPUS, and europe-west4 has 5 of 8 left',
    gcp(),
    region([quota('CPUS', 8, 3)]),
  ],
  ['needs 8 of the quota N2_CPUS', gcp({}, SPOT), region([quota('N2_CPUS', 7), quota('PREEMPTIBLE_CPUS', 0)])],
  ['needs 550 of the quota SSD_TOTAL_GB', gcp({}, pool({ diskGiB: 200 })), region([quota('SSD_TOTAL_GB', 500)])],
  [
    'needs 1 of the quota NETWORKS, and the project',
    gcp(),
    { [PROJECT]: { name: 'x', defaultServiceAccount: DEFAULT_ACCOUNT, quotas: [quota('NETWORKS', 5, 5)] } },
  ],
  ['lacks compute.networks.delete.', gcp(), { [`${PROJECT}:testIamPermissions`]: without('compute.networks.delete') }],
  [
    'block : The subnet machines may not be used',
    gcp(OFFICE),
    {
      ...networkIn(PROJECT),
      [`${REGION}/subnetworks/machines/testIamPermissions`]: without('compute.subnetworks.use'),
    },
  ],
  [
    'block pools.1.variables.GCP_NODE_SERVICE_ACCOUNT: The service account x',
    gcp({}, pool({ variables: { GCP_NODE_SERVICE_ACCOUNT: `x${NODES}` } })),
    {},
  ],
  [
    `No machine can be started as ${WORKERS}`,
    gcp({ GCP_NODE_SERVICE_ACCOUNT: WORKERS }),
    { [`${PROJECT}/serviceAccounts/${WORKERS}:testIamPermissions`]: without('iam.serviceAccounts.actAs') },
  ],
  [
    `block variables.GCP_CONTROL_PLANE_SERVICE_ACCOUNT: ${DEFAULT_ACCOUNT} lacks compute.instances.get`,
    gcp(),
    granted(),
  ],
  [`${NODES} lacks compute.instances.get`, gcp({ GCP_CONTROL_PLANE_SERVICE_ACCOUNT: NODES }), {}],
  ['warn variables.GCP_CONTROL_PLANE_SERVICE_ACCOUNT: For volumes', gcp(), granted('viewer')],
  ['cannot attach a volume to a machine', gcp(), granted('enough')],
  ['has roles/editor, so any pod', gcp(), granted('editor')],
  ['warn : Not checked.', gcp(), { [`${PROJECT}:getIamPolicy`]: () => refusal(403, 'Not for you.') }],
  ['block variables.GCP_NETWORK_NAME: The project host-project has no network office', gcp(SHARED), {}],
  [
    'block variables.GCP_SUBNET_NAME: The network office is in custom mode',
    gcp({ GCP_NETWORK_NAME: 'office' }),
    networkIn(PROJECT),
  ],
  [
    'block pools.1.variables.GCP_SUBNET_NAME: The network office has no subnet other',
    gcp(OFFICE, pool({ variables: { GCP_SUBNET_NAME: 'other' } })),
    networkIn(PROJECT),
  ],
  [
    'The subnet machines has no Cloud NAT',
    gcp(OFFICE),
    {
      ...networkIn(PROJECT),
      [`${REGION}/routers`]: {
        items: [
          {
            network: 'office',
            nats: [{ sourceSubnetworkIpRangesToNat: 'LIST_OF_SUBNETWORKS', subnetworks: [{ name: 'other' }] }],
          },
        ],
      },
    },
  ],
  ['tcp:179, ipip from the other machines.', gcp(SHARED), rules(...TCP_AND_UDP)],
  ['tcp:6443 from the load balancer', gcp(SHARED), networkIn(HOST)],
])('says: %s', async (words, answers, held) => {
  expect(await unpassed(answers, held)).toEqual([expect.stringContaining(words)]);
});
