// What is wrong with a kubeadm cluster on any cloud.
import { constants } from 'node:fs';
import { join } from 'node:path';
import ipaddr from 'ipaddr.js';
import { type Answers, type FieldProblem, problemsIn } from '../../../../shared/common/answers.ts';
import { DEFAULT_NODE_VERSION } from '../../components/pins.ts';
import { isAccessible } from '../../../../shared/node/process/programs.ts';
import { overlap, rangeProblem } from '../ranges.ts';
import { ETCD_FILES } from './questions.ts';

/** The workload clusters that the pinned Cluster API supports: docs/book/src/reference/versions.md in its module. */
export const SUPPORTED_MINORS = { oldest: 30, newest: 36 };
const MAX_MACHINES = 5000;

type Found = Record<string, string | false | undefined>;

export function versionProblem(version: string): string | undefined {
  const minor = /^v1\.([1-9]\d*)\.(0|[1-9]\d*)([-+][\dA-Za-z][\dA-Za-z.+-]*)?$/.exec(version)?.[1];
  if (!minor) return `${JSON.stringify(version)} is not a whole Kubernetes version, such as ${DEFAULT_NODE_VERSION}.`;
  const { oldest, newest } = SUPPORTED_MINORS;
  if (Number(minor) >= oldest && Number(minor) <= newest) return undefined;
  return `This Cluster API builds Kubernetes v1.${oldest} to v1.${newest}, not ${version}.`;
}

function networkProblems({ variables, controlPlanes, workers }: Answers, given: Answers['variables']): Found {
  const { POD_CIDR: pods = '', SERVICE_CIDR: services = '' } = variables;
  const own = {
    'variables.POD_CIDR': rangeProblem(pods, { example: '192.168.0.0/16', widest: 8, narrowest: 24 }),
    'variables.SERVICE_CIDR': rangeProblem(services, { example: '10.96.0.0/12', widest: 12, narrowest: 28 }),
  };
  if (Object.values(own).some(Boolean)) return own;
  if (overlap(pods, services)) {
    const blamed = given.SERVICE_CIDR === undefined ? 'POD_CIDR' : 'SERVICE_CIDR';
    return { [`variables.${blamed}`]: `The pod network ${pods} and the Service network ${services} overlap.` };
  }
  const room = 2 ** (24 - ipaddr.IPv4.parseCIDR(pods)[1]);
  const nodes = controlPlanes + workers;
  return { 'variables.POD_CIDR': nodes > room && `Each node takes a /24, so ${pods} holds ${room}, not ${nodes}.` };
}

function etcdProblems({ ETCD_ENDPOINTS: endpoints, ETCD_CERTIFICATES: folder }: Answers['variables']): Found {
  if (!endpoints) return { 'variables.ETCD_ENDPOINTS': folder && 'Give the addresses that the certificates are for.' };
  const isAddress = (one: string): boolean => /^https:\/\/[^\s/@?#]+\/?$/.test(one.trim()) && URL.canParse(one);
  const lacking = ETCD_FILES.filter((file) => !folder || !isAccessible(join(folder, file), constants.R_OK));
  return {
    'variables.ETCD_ENDPOINTS':
      !endpoints.split(',').every(isAddress) && 'Give addresses such as https://10.0.0.5:2379, with commas between.',
    'variables.ETCD_CERTIFICATES':
      lacking.length > 0 && `An external etcd needs a folder with a readable ${lacking.join(', ')}.`,
  };
}

function controlPlanesProblem({ controlPlanes, template, variables }: Answers): string | false {
  if (controlPlanes < 1) return 'A cluster needs at least one control plane.';
  // The user's template may have an etcd of its own, and Cluster API's webhook knows.
  const needsMajority = !template && !variables.ETCD_ENDPOINTS;
  return needsMajority && controlPlanes % 2 === 0 && 'etcd needs a majority, so use an odd number: 1, 3 or 5.';
}

/** `given` are the variables without their defaults. */
export function kubeadmProblems(answers: Answers, given: Answers['variables']): FieldProblem[] {
  const found: Found = {
    kubernetesVersion: versionProblem(answers.kubernetesVersion),
    controlPlanes: controlPlanesProblem(answers),
    workers: answers.workers > MAX_MACHINES && `Kubernetes supports at most ${MAX_MACHINES} nodes.`,
    ...(!answers.template && { ...networkProblems(answers, given), ...etcdProblems(answers.variables) }),
  };
  return problemsIn(found);
}
