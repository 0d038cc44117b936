// How a local cluster's etcd, API server, controller manager and scheduler are run.
import { join } from 'node:path';
import type { CertificateAccess } from '../../../../../shared/node/kube/connection.ts';
import { renderKubeconfig } from '../../../../../shared/node/kube/kubeconfig.ts';
import { freePort, LOOPBACK } from '../../../../../shared/node/process/ports.ts';
import { createCa, issue, type Subject } from '../../../system/certificates.ts';
import {
  ADMIN_GROUP,
  apiServerArgs,
  controlPlaneFiles,
  etcdArgs,
  flags,
  LOOPBACK_HOSTS,
  pairFiles,
} from '../../../system/control-plane.ts';
import type { SupervisorPlan, Program } from '../supervisor-plan.ts';
import { addressIn, NODE_ADDRESS } from '../network.ts';
import type { BootFolder } from './boot-folder.ts';
import type { MachineKeys, MachineSettings } from './machine-files.ts';

export interface PlanInputs {
  settings: MachineSettings;
  keys: MachineKeys;
  boot: BootFolder;
}

const SERVICE_NAMES = [
  'kubernetes',
  'kubernetes.default',
  'kubernetes.default.svc',
  'kubernetes.default.svc.cluster.local',
];
export const KUBELET_CLIENT = 'kube-apiserver-kubelet-client';
const FRONT_PROXY_CLIENT = 'front-proxy-client';
/** The defaults suit a server shared by thousands of nodes, and here only slow the start. */
export const API_RATE = { qps: 200, burst: 400 };

export async function accessFor(
  { authority: ca }: MachineKeys,
  server: string,
  who: Subject,
): Promise<CertificateAccess> {
  return { server, ca: ca.cert, ...(await issue(ca, who)) };
}

export function kubernetesProgram({ boot }: PlanInputs, name: string): string {
  return boot.component(`bin/${name}`, 'kubernetes', `bin/${name}`);
}

export const USUAL_PORTS = { api: 6443, etcd: 2379, peer: 2380, etcdHealth: 2381, manager: 10_257, scheduler: 10_259 };

/** A node has a network of its own, so the usual ports are free. Without one, we share the host's loopback. */
async function choosePorts(hasNode: boolean): Promise<typeof USUAL_PORTS> {
  if (hasNode) return USUAL_PORTS;
  const free = await Promise.all(Object.keys(USUAL_PORTS).map(async (name) => [name, await freePort()]));
  return Object.fromEntries(free) as typeof USUAL_PORTS;
}

/** `root` is the supervisor's own root folder, as it sees it. */
export async function planControlPlane(
  inputs: PlanInputs,
  root: string,
): Promise<Omit<SupervisorPlan, 'exchange' | 'node'>> {
  const { settings, keys, boot } = inputs;
  const ca = keys.authority;
  const { serviceCidr } = settings;
  const hasNode = settings.nodes > 0;
  const ports = await choosePorts(hasNode);
  const admin = { server: `https://${LOOPBACK}:${ports.api}`, ca: ca.cert, ...keys.admin };

  const files = await controlPlaneFiles({ ...keys, ca }, [
    ...LOOPBACK_HOSTS,
    ...SERVICE_NAMES,
    NODE_ADDRESS,
    addressIn(serviceCidr, 1),
  ]);
  const frontProxy = await createCa('slipway-front-proxy');
  const pki = boot.addAll('pki', {
    ...files,
    'ca.key': ca.key,
    'front-proxy-ca.crt': frontProxy.cert,
    ...pairFiles('front-proxy', await issue(frontProxy, { name: FRONT_PROXY_CLIENT })),
    ...pairFiles('kubelet-client', await issue(ca, { name: KUBELET_CLIENT })),
    ...pairFiles('manager', await issue(ca, { name: 'manager', hosts: LOOPBACK_HOSTS })),
  });

  function etcd(): Program {
    const tls = { ca: files['etcd-ca.crt'] ?? '', cert: files['etcd-client.crt'], key: files['etcd-client.key'] };
    return {
      name: 'etcd',
      program: boot.component('bin/etcd', 'etcd', 'bin/etcd'),
      args: etcdArgs({
        pki,
        data: join(root, 'var/lib/etcd'),
        port: ports.etcd,
        peerPort: ports.peer,
        healthPort: ports.etcdHealth,
      }),
      env: { GOGC: '300' },
      health: { url: `https://${LOOPBACK}:${ports.etcdHealth}/health`, tls },
    };
  }

  function apiServer(): Program {
    const nodeAddress = hasNode ? NODE_ADDRESS : undefined;
    const own = flags({
      'authorization-mode': 'Node,RBAC',
      'enable-admission-plugins': 'NodeRestriction',
      'kubelet-preferred-address-types': 'InternalIP',
      'kubelet-certificate-authority': join(pki, 'ca.crt'),
      'kubelet-client-certificate': join(pki, 'kubelet-client.crt'),
      'kubelet-client-key': join(pki, 'kubelet-client.key'),
      'proxy-client-cert-file': join(pki, 'front-proxy.crt'),
      'proxy-client-key-file': join(pki, 'front-proxy.key'),
      'requestheader-client-ca-file': join(pki, 'front-proxy-ca.crt'),
      'requestheader-allowed-names': FRONT_PROXY_CLIENT,
      'requestheader-username-headers': 'X-Remote-User',
      'requestheader-group-headers': 'X-Remote-Group',
      'requestheader-extra-headers-prefix': 'X-Remote-Extra-',
    });
    return {
      name: 'kube-apiserver',
      program: kubernetesProgram(inputs, 'kube-apiserver'),
      args: [...apiServerArgs({ pki, port: ports.api, etcdPort: ports.etcd, serviceCidr, nodeAddress }), ...own],
      env: { GOGC: '300' },
      health: { url: `${admin.server}/livez/ping`, tls: admin },
    };
  }

  async function manager(name: string, port: number, own: Parameters<typeof flags>[0]): Promise<Program> {
    // Holding the CA key makes it an administrator anyway, and forty accounts would take a second to set up.
    const group = name === 'kube-controller-manager' ? ADMIN_GROUP : undefined;
    const access = await accessFor(keys, admin.server, { name: `system:${name}`, group });
    const args = flags({
      kubeconfig: boot.add(`${name}.kubeconfig`, renderKubeconfig(name, access)),
      'bind-address': LOOPBACK,
      'secure-port': port,
      'tls-cert-file': join(pki, 'manager.crt'),
      'tls-private-key-file': join(pki, 'manager.key'),
      'leader-elect': false,
      profiling: false,
      'kube-api-qps': API_RATE.qps,
      'kube-api-burst': API_RATE.burst,
      ...own,
    });
    const health = { url: `https://${LOOPBACK}:${port}/healthz`, tls: { ca: ca.cert } };
    return { name, program: kubernetesProgram(inputs, name), args, env: {}, health };
  }

  const [controllerManager, scheduler] = await Promise.all([
    manager('kube-controller-manager', ports.manager, {
      'service-account-private-key-file': join(pki, 'service-account.key'),
      'root-ca-file': join(pki, 'ca.crt'),
      'cluster-signing-cert-file': join(pki, 'ca.crt'),
      'cluster-signing-key-file': join(pki, 'ca.key'),
      'flex-volume-plugin-dir': join(root, 'var/lib/volume-plugins'),
    }),
    manager('kube-scheduler', ports.scheduler, {}),
  ]);
  return { admin, etcd: etcd(), apiServer: apiServer(), controllerManager, scheduler };
}
