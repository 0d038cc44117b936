// keepalived as a static pod. It holds the cluster's address on one control plane whose API server is ready.
import { toKubeYaml } from '../../shared/node/yaml/write.ts';
import { KEEPALIVED_IMAGE } from '../../electron/engine/components/node-layout.ts';
import { overlap } from '../../electron/engine/platforms/ranges.ts';
import type { HostFacts } from '../../electron/engine/platforms/ssh/host/facts.ts';
import type { HostFile } from '../../electron/engine/platforms/ssh/host/record.ts';
import { API_PORT, YIELD_FILE } from '../../electron/engine/platforms/ssh/questions.ts';

const FOLDER = '/etc/kubernetes/keepalived';
const RUN_FOLDER = YIELD_FILE.slice(0, YIELD_FILE.lastIndexOf('/'));

const CHECK = `#!/bin/sh
[ ! -e ${YIELD_FILE} ] && exec timeout 2 wget -q --no-check-certificate -O /dev/null https://127.0.0.1:${API_PORT}/readyz
`;

const POD = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'keepalived', namespace: 'kube-system' },
  spec: {
    hostNetwork: true,
    priorityClassName: 'system-node-critical',
    containers: [
      {
        name: 'keepalived',
        image: KEEPALIVED_IMAGE,
        imagePullPolicy: 'Never',
        command: [
          'keepalived',
          '--dont-fork',
          '--log-console',
          '--no-syslog',
          '--vrrp',
          `--use-file=${FOLDER}/keepalived.conf`,
        ],
        resources: { requests: { cpu: '25m' } },
        securityContext: { capabilities: { add: ['NET_ADMIN', 'NET_RAW'] } },
        volumeMounts: [
          { name: 'config', mountPath: FOLDER, readOnly: true },
          { name: 'run', mountPath: RUN_FOLDER, readOnly: true },
        ],
      },
    ],
    volumes: [
      { name: 'config', hostPath: { path: FOLDER, type: 'Directory' } },
      { name: 'run', hostPath: { path: RUN_FOLDER, type: 'DirectoryOrCreate' } },
    ],
  },
};

export function keepalivedFiles(
  virtualIp: string,
  nodeAddress: string,
  { addresses }: Pick<HostFacts, 'addresses'>,
): HostFile[] {
  const own = addresses.filter(({ address }) => address !== virtualIp);
  const near =
    own.find(({ address, prefix }) => overlap(`${address}/${prefix}`, `${virtualIp}/32`)) ??
    own.find(({ address }) => address === nodeAddress);
  // Two clusters in one /24 have different last numbers, and so never answer each other.
  const routerId = Number(virtualIp.split('.').at(-1)) || 255;
  const config = `global_defs {
  script_user root
  enable_script_security
  vrrp_version 3
  vrrp_garp_master_refresh 30
}
vrrp_script apiserver {
  script "/bin/sh ${FOLDER}/check"
  interval 1
  timeout 3
  fall 3
  rise 1
  init_fail
}
vrrp_instance apiserver {
  interface ${near?.device}
  virtual_router_id ${routerId}
  state BACKUP
  nopreempt
  advert_int 0.5
  virtual_ipaddress {
    ${virtualIp}/32
  }
  track_script {
    apiserver
  }
}
`;
  return [
    { path: `${FOLDER}/check`, contents: CHECK },
    { path: `${FOLDER}/keepalived.conf`, contents: config },
    { path: '/etc/kubernetes/manifests/keepalived.yaml', contents: toKubeYaml(POD) },
  ];
}
