import { type Answers, type FieldProblem, problemsIn } from '../../../../shared/common/answers.ts';
import type { PlatformInfo } from '../../../../shared/common/platforms.ts';
import { KUBERNETES_VERSION } from '../../components/pins.ts';
import { overlap } from '../ranges.ts';
import { cidrProblem, DEFAULT_POD_CIDR, DEFAULT_SERVICE_CIDR } from './network.ts';

export const LOCAL_INFO: PlatformInfo = {
  id: 'local',
  title: 'This computer',
  summary: 'A real one-node cluster that runs as you, with no account, Docker or root.',
  highlights: ['Ready in seconds', 'Pods, Services, DNS and volumes', 'Keeps running when you quit'],
  can: {},
  kubernetesVersions: [KUBERNETES_VERSION],
  workerChoices: [
    { workers: 1, label: 'One node', help: 'Runs pods, with Services, DNS and volumes.' },
    {
      workers: 0,
      label: 'No nodes',
      help: 'Only the control plane, for work on APIs and controllers. Pods stay pending.',
    },
  ],
  questions: [
    {
      variable: 'API_PORT',
      label: 'API server port',
      help: 'The port on 127.0.0.1 that kubectl connects to. The cluster keeps it for life.',
      placeholder: 'Any free port',
      advanced: true,
    },
    {
      variable: 'POD_CIDR',
      label: 'Pod network',
      help: 'Change it if pods must reach a real network in this range.',
      placeholder: DEFAULT_POD_CIDR,
      advanced: true,
    },
    {
      variable: 'SERVICE_CIDR',
      label: 'Service network',
      help: 'The range that Services take their cluster addresses from.',
      placeholder: DEFAULT_SERVICE_CIDR,
      advanced: true,
    },
  ],
  defaults: {
    version: 1,
    platform: 'local',
    kubernetesVersion: KUBERNETES_VERSION,
    controlPlanes: 1,
    workers: 1,
    variables: {},
  },
};

export function localProblems({ controlPlanes, workers, variables }: Answers): FieldProblem[] {
  const { API_PORT, POD_CIDR = DEFAULT_POD_CIDR, SERVICE_CIDR = DEFAULT_SERVICE_CIDR } = variables;
  const found: Record<string, string | false | undefined> = {
    controlPlanes:
      controlPlanes !== 1 &&
      `A local cluster has one control plane and one node for now, not ${controlPlanes} control planes.`,
    workers:
      workers > 1 &&
      `A local cluster has one node for now, not ${workers}. Ask for 1, or 0 for a cluster without nodes.`,
    'variables.API_PORT': API_PORT !== undefined && portProblem(API_PORT),
    ...networkProblems(POD_CIDR, SERVICE_CIDR, variables.SERVICE_CIDR === undefined ? 'POD_CIDR' : 'SERVICE_CIDR'),
  };
  return problemsIn(found);
}

function portProblem(port: string): string | false {
  const isUsable = /^[1-9]\d*$/.test(port) && Number(port) >= 1024 && Number(port) <= 65_535;
  return !isUsable && `${JSON.stringify(port)} is not a port from 1024 to 65535.`;
}

/** An overlap is reported on `blamed`, a range that the user typed. */
function networkProblems(pods: string, services: string, blamed: string): Record<string, string | undefined> {
  const own = { 'variables.POD_CIDR': cidrProblem(pods), 'variables.SERVICE_CIDR': cidrProblem(services) };
  if (Object.values(own).some(Boolean) || !overlap(pods, services)) return own;
  return { [`variables.${blamed}`]: `The pod network ${pods} and the Service network ${services} overlap.` };
}
