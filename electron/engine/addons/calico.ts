import type { Answers } from '../../../shared/common/answers.ts';
import { DAEMON_SET, type Manifest, reference } from '../../../shared/node/kube/objects.ts';
import type { Addon } from './addon.ts';
import { named, releaseObjects, withImageVersion } from './upstream.ts';

/** Its CRDs go with its images. This release's manifest differs from the pinned one only in its tags and annotations. */
const VERSION = 'v3.31.6';

export interface CalicoOptions {
  /** Between all nodes, `ipip` needs TCP 179 and IP protocol 4, and `vxlan` needs UDP 4789. */
  encapsulation?: 'ipip' | 'vxlan';
  /** Of the pods' interfaces. Calico works it out otherwise. */
  mtu?: number;
}

type Probe = { exec: { command: string[] } };

interface CalicoNode {
  env: { name: string; value?: string }[];
  livenessProbe: Probe;
  readinessProbe: Probe;
}

async function objectsOf(answers: Answers, { encapsulation, mtu }: CalicoOptions): Promise<Manifest[]> {
  const objects = await releaseObjects('calico', 'test/e2e/data/cni/calico.yaml');
  const config = named(objects, ['ConfigMap'], 'calico-config').data as Record<string, string>;
  const daemons = named(objects, ['DaemonSet'], 'calico-node').spec as {
    template: { spec: { containers: [CalicoNode] } };
  };
  const [node] = daemons.template.spec.containers;
  const set = (name: string, value: string): void => {
    node.env = [...node.env.filter((one) => one.name !== name), { name, value }];
  };
  if (answers.variables.POD_CIDR) set('CALICO_IPV4POOL_CIDR', answers.variables.POD_CIDR);
  if (mtu) config.veth_mtu = String(mtu);
  if (encapsulation === 'vxlan') {
    // What Calico's own VXLAN manifest differs in: BIRD does not run, so it is not probed.
    config.calico_backend = 'vxlan';
    set('CALICO_IPV4POOL_IPIP', 'Never');
    set('CALICO_IPV4POOL_VXLAN', 'Always');
    for (const { exec } of [node.livenessProbe, node.readinessProbe]) {
      exec.command = exec.command.filter((word) => !word.startsWith('-bird-'));
    }
  }
  return withImageVersion(objects, '/calico/', VERSION);
}

export function calico({ encapsulation = 'ipip', mtu }: CalicoOptions = {}): Addon {
  return {
    name: 'calico',
    title: 'Calico',
    summary: 'Connects pods across nodes, and enforces NetworkPolicy.',
    essential: 'Without its pod network, no node is Ready and no pod can start.',
    role: 'network',
    suits: ({ variables }) => variables.POD_NETWORK !== 'flannel' && variables.POD_NETWORK !== 'none',
    version: () => VERSION,
    settings: () => ({ encapsulation, ...(mtu && { MTU: String(mtu) }) }),
    objects: (answers) => objectsOf(answers, { encapsulation, mtu }),
    inherited: { workload: reference(DAEMON_SET, 'calico-node', 'kube-system'), image: 'calico/node' },
  };
}
