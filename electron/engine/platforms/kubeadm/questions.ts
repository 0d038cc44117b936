// What every cloud's default template asks besides its own questions.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Question } from '../../../../shared/common/platforms.ts';

/** What the folder of an external etcd's certificates holds. */
export const ETCD_FILES = ['ca.crt', 'client.crt', 'client.key'];

/** Between all nodes, flannel needs UDP 8472. With `none` the user's own network may need any port. */
export type PodNetwork = 'calico' | 'flannel' | 'none';

export function podNetworkOf({ variables: { POD_NETWORK: chosen } }: Pick<Answers, 'variables'>): PodNetwork {
  return chosen === 'flannel' || chosen === 'none' ? chosen : 'calico';
}

export const KUBEADM_QUESTIONS: Question[] = [
  {
    variable: 'POD_NETWORK',
    label: 'Network plugin',
    help: 'It connects pods on different nodes, and cannot be changed later.',
    placeholder: '',
    kind: 'choice',
    choices: [
      { value: 'calico', label: 'Calico' },
      { value: 'flannel', label: 'flannel' },
      { value: 'none', label: 'None', detail: 'No node is Ready until you install your own.' },
    ],
    default: 'calico',
    section: 'network',
    advanced: true,
  },
  {
    variable: 'POD_CIDR',
    label: 'Pod network',
    help: 'It must not overlap the network that the machines are in. If the default would, a free range is used.',
    placeholder: '',
    default: '192.168.0.0/16',
    section: 'network',
    advanced: true,
  },
  {
    variable: 'SERVICE_CIDR',
    label: 'Service network',
    help: 'The range that Services take their cluster addresses from.',
    placeholder: '',
    default: '10.96.0.0/12',
    section: 'network',
    advanced: true,
  },
  {
    variable: 'ETCD_ENDPOINTS',
    label: 'External etcd',
    help: 'The https:// addresses of an etcd that you run yourself, with commas between them.',
    placeholder: 'etcd runs on the control planes',
    section: 'machines',
    advanced: true,
  },
  {
    variable: 'ETCD_CERTIFICATES',
    label: 'External etcd certificates',
    help: 'The folder that holds its ca.crt, and the API server’s client.crt and client.key.',
    placeholder: '',
    kind: 'folder',
    section: 'machines',
    advanced: true,
  },
];
