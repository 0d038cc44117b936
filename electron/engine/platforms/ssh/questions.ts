import { isIPv4 } from 'node:net';
import { type Answers, type FieldProblem, type Patch, problemsIn } from '../../../../shared/common/answers.ts';
import { isFields } from '../../../../shared/common/maps.ts';
import { bySection, KUBEADM_KEYS, type PlatformInfo, withDefaults } from '../../../../shared/common/platforms.ts';
import { nodeProblem } from '../../components/node-payload.ts';
import { DEFAULT_NODE_VERSION, KUBERNETES_VERSION } from '../../components/pins.ts';
import { isHost } from '../cloud/answer-rules.ts';
import { kubeadmProblems } from '../kubeadm/problems.ts';
import { isRange, overlap, rangeProblem } from '../ranges.ts';

export const API_PORT = 6443;
/** While this file exists, a control plane leaves the virtual IP to the others. */
export const YIELD_FILE = '/run/slipway/keepalived/yield';

export const SSH_INFO: PlatformInfo = {
  id: 'ssh',
  title: 'Your own servers',
  summary: 'A kubeadm cluster on Linux hosts that you can reach with SSH.',
  highlights: ['One host, or highly available', 'The hosts need no internet', 'Delete leaves them as they were'],
  can: { machines: true, hosts: true },
  kubernetesVersions: [DEFAULT_NODE_VERSION, KUBERNETES_VERSION],
  workerChoices: [],
  honours: { keys: KUBEADM_KEYS },
  questions: bySection({
    hosts: [
      {
        variable: 'SSH_CONFIG',
        label: 'SSH configuration file',
        help: 'A file for ssh to read in place of your own configuration.',
        placeholder: '~/.ssh/config',
        kind: 'file',
        advanced: true,
      },
    ],
    network: [
      {
        variable: 'VIRTUAL_IP',
        label: 'Virtual IP address',
        help: 'An unused address in the control planes’ network, which they hold in turn. Several control planes need this or a load balancer.',
        placeholder: 'None',
      },
      {
        variable: 'CONTROL_PLANE_ENDPOINT',
        label: 'Load balancer',
        help: `The HOST or HOST:PORT of your own balancer, which passes TCP on to port ${API_PORT} of the control planes.`,
        placeholder: 'None',
      },
      {
        variable: 'POD_CIDR',
        label: 'Pod network',
        help: 'It must not overlap a network that the hosts are in or must reach.',
        default: '10.244.0.0/16',
        advanced: true,
      },
      {
        variable: 'SERVICE_CIDR',
        label: 'Service network',
        help: 'The range that Services take their cluster addresses from.',
        default: '10.96.0.0/12',
        advanced: true,
      },
    ],
  }),
  defaults: {
    version: 1,
    platform: 'ssh',
    kubernetesVersion: DEFAULT_NODE_VERSION,
    controlPlanes: 1,
    workers: 0,
    variables: {},
  },
};

/** The address that the control planes share. One control plane alone needs none. */
export function sharedEndpoint({ variables }: Pick<Answers, 'variables'>): { host: string; port: number } | undefined {
  const given = variables.VIRTUAL_IP ?? variables.CONTROL_PLANE_ENDPOINT;
  if (given === undefined) return undefined;
  const [, host = given, port = API_PORT] = /^(.*):(\d+)$/.exec(given) ?? [];
  return { host, port: Number(port) };
}

function virtualIpProblem(address: string, { hosts = [], variables }: Answers): string | false {
  if (variables.CONTROL_PLANE_ENDPOINT) return 'Give a virtual IP address or a load balancer, not both.';
  if (!isIPv4(address) || rangeProblem(`${address}/32`, { example: '', widest: 32, narrowest: 32 }))
    return 'Give one IPv4 address of the hosts’ network, with no port or prefix length, such as 10.0.0.50.';
  const isTaken = hosts.some((host) =>
    [host.nodeAddress, host.address.replace(/^.*[@/]|:\d+$/g, '')].includes(address),
  );
  if (isTaken) return `${address} is a host’s own address. Give one that nothing uses.`;
  const range = [variables.POD_CIDR, variables.SERVICE_CIDR].find(
    (one) => isRange(one) && overlap(one, `${address}/32`),
  );
  return (
    range !== undefined && `${address} lies in the cluster’s own network ${range}. Change POD_CIDR or SERVICE_CIDR.`
  );
}

function balancerProblem(given: string): string | false {
  const { host = '', port = 0 } = sharedEndpoint({ variables: { CONTROL_PLANE_ENDPOINT: given } }) ?? {};
  const isUsable = isHost(host) && !/[:_]/.test(host) && port >= 1 && port <= 65_535;
  return !isUsable && 'Give a name or an IPv4 address, and any port after a colon, such as api.example.com:6443.';
}

/** What only cloud-init or Ignition would carry out. */
const NEEDS_CLOUD_INIT = ['users', 'ntp', 'diskSetup', 'mounts', 'format', 'ignition'];

function patchProblem({ patch }: Patch): string | undefined {
  const { spec } = patch as { spec?: { kubeadmConfigSpec?: unknown; template?: { spec?: unknown } } };
  const config = spec?.kubeadmConfigSpec ?? spec?.template?.spec;
  const field = NEEDS_CLOUD_INIT.find((one) => isFields(config) && one in config);
  return field && `Your own servers take no "${field}", which needs cloud-init. Use files and preKubeadmCommands.`;
}

export function sshProblems(given: Answers): FieldProblem[] {
  const answers = withDefaults(given, SSH_INFO);
  const { VIRTUAL_IP, CONTROL_PLANE_ENDPOINT } = answers.variables;
  const lack =
    answers.controlPlanes > 1 &&
    !CONTROL_PLANE_ENDPOINT &&
    'Several control planes must share one address. Give an unused one as VIRTUAL_IP, or your load balancer’s as CONTROL_PLANE_ENDPOINT.';
  const general = kubeadmProblems(answers, given.variables);
  const unfit = nodeProblem({ version: answers.kubernetesVersion });
  return [
    ...general.filter(({ field }) => field !== 'kubernetesVersion'),
    ...problemsIn({
      kubernetesVersion: unfit && `${unfit.message} ${unfit.remedy}`,
      'variables.VIRTUAL_IP': VIRTUAL_IP ? virtualIpProblem(VIRTUAL_IP, answers) : lack,
      'variables.CONTROL_PLANE_ENDPOINT': CONTROL_PLANE_ENDPOINT && balancerProblem(CONTROL_PLANE_ENDPOINT),
      ...Object.fromEntries(answers.patches?.map((one, at) => [`patches.${at}.patch`, patchProblem(one)]) ?? []),
    }),
  ];
}
