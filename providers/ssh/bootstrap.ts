// Carries out a Machine's bootstrap data on its host.
import { cutText } from '../../shared/common/cut-text.ts';
import { messageOf, SlipwayError } from '../../shared/common/errors.ts';
import type { PlacedHost } from '../../shared/common/hosts.ts';
import { textIn } from '../../shared/node/kube/objects.ts';
import { toKubeYaml } from '../../shared/node/yaml/write.ts';
import type { SSHMachine } from '../../electron/engine/platforms/ssh/crds.ts';
import { ScriptError } from '../../electron/engine/platforms/ssh/host/failures.ts';
import type { HostFile } from '../../electron/engine/platforms/ssh/host/record.ts';
import { issue } from '../../electron/engine/system/certificates.ts';
import { bootstrapScript, INIT_CONFIG, RESET_SCRIPT } from './bootstrap-script.ts';
import { readCloudConfig, unsupported } from './cloud-config.ts';
import { removeEtcdMember } from './etcd-member.ts';
import { virtualIpOf } from './host-use.ts';
import { authorityOf, type ClusterScope, secretOf } from './objects.ts';
import { keepalivedFiles } from './virtual-ip.ts';

const MAX_WORDS_LENGTH = 1000;

export interface NodeIdentity {
  name: string;
  address: string;
  providerID: string;
}

export interface Bootstrap {
  machine: SSHMachine;
  host: PlacedHost;
  node: NodeIdentity;
  dataSecretName: string;
}

export function jobOf({ metadata }: SSHMachine): string {
  return `bootstrap-${metadata.name}`;
}

/** Under the names that cloud-init gives them. */
function metadataOf({ name, address, providerID }: NodeIdentity): Record<string, string> {
  const own = { local_hostname: name, hostname: name, local_ipv4: address, provider_id: providerID };
  return Object.fromEntries([
    ...Object.entries(own).map(([key, value]) => [`ds.meta_data.${key}`, value]),
    ...['local_hostname', 'v1.local_hostname'].map((key) => [key, name]),
  ]) as Record<string, string>;
}

/** kubelet serves with this pair when it finds it, so that metrics-server can verify it against the cluster's CA. */
async function servingFiles(scope: ClusterScope, { address }: NodeIdentity): Promise<HostFile[]> {
  const { cert, key } = await issue(await authorityOf(scope, 'ca'), { name: 'kubelet', hosts: [address] });
  return [
    { path: '/var/lib/kubelet/pki/kubelet.crt', contents: cert },
    { path: '/var/lib/kubelet/pki/kubelet.key', contents: key, mode: 0o600 },
  ];
}

/** kube-proxy dies where it may not raise the kernel's limit, and one configuration serves every node, later ones too. */
function withHostsConntrackLimit(file: HostFile): HostFile {
  const text = file.contents.toString();
  if (file.path !== INIT_CONFIG || text.includes('KubeProxyConfiguration')) return file;
  const proxy = {
    apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
    kind: 'KubeProxyConfiguration',
    conntrack: { maxPerCore: 0 },
  };
  return { ...file, contents: `${text.trimEnd()}\n---\n${toKubeYaml(proxy)}` };
}

/** kubeadm's errors are among its advice, and its last line is about stack traces. */
export function kubeadmWords(lines: readonly string[]): string {
  const errors = lines.filter((line) => /^\s*(\[ERROR |error[: ])/.test(line));
  const words =
    errors.length > 0 ? errors : lines.filter((line) => !line.startsWith('To see the stack trace')).slice(-1);
  return cutText(words.map((line) => line.trim()).join(' '), MAX_WORDS_LENGTH) || 'It printed nothing.';
}

/** Until the member is known to be gone the host keeps its data, and the next attempt carries on with it. */
async function undoJoin(scope: ClusterScope, { host, node }: Bootstrap): Promise<void> {
  const { ssh } = scope.hosts.at(host);
  try {
    await removeEtcdMember(scope, node.address, node.name);
    await ssh.run(RESET_SCRIPT, { signal: scope.signal, what: 'undo the join' });
  } catch (error) {
    scope.signal.throwIfAborted();
    ssh.log(`The failed join could not be undone. ${messageOf(error)}`);
  }
}

export async function bootstrap(scope: ClusterScope, request: Bootstrap): Promise<void> {
  const { infrastructure, hosts, signal } = scope;
  const { machine, host, node, dataSecretName } = request;
  const server = hosts.at(host);
  const secret = await secretOf(scope, dataSecretName);
  const format = textIn(secret, 'format') ?? 'cloud-config';
  if (format !== 'cloud-config') throw unsupported(`its format is ${format}.`);
  const config = readCloudConfig(textIn(secret, 'value') ?? '', metadataOf(node));
  const isFirst = config.files.some(({ path }) => path === INIT_CONFIG);
  const isControlPlane = host.role === 'control-plane';
  const facts = await server.facts(signal);
  const virtualIp = isControlPlane ? virtualIpOf(infrastructure) : undefined;
  const script = bootstrapScript({
    machine: machine.metadata.name,
    config: { ...config, files: config.files.map(withHostsConntrackLimit) },
    ownFiles: [
      ...(await servingFiles(scope, node)),
      ...(virtualIp ? keepalivedFiles(virtualIp, node.address, facts) : []),
    ],
    // It refuses cgroup v1, which kubelet is configured for, and a container has no kernel configuration for it to read.
    ignoredChecks: facts.cgroupVersion === 1 || facts.inUserNamespace ? ['SystemVerification'] : [],
  });

  const job = jobOf(machine);
  const earlier = await server.ssh.jobState(job, signal);
  if (earlier === 'failed' || earlier === 'lost') await server.ssh.forgetJob(job, signal);
  const command = `kubeadm ${isFirst ? 'init' : 'join'}`;
  try {
    await server.ssh.runToEnd(job, script, { signal, what: `finish ${command}` });
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    if (isControlPlane && !isFirst) await undoJoin(scope, request);
    const { logTail = [] } = error;
    throw new SlipwayError('bootstrap-failed', `${command} failed on ${host.address}: ${kubeadmWords(logTail)}`, {
      remedy: 'Put that right on the host, where `journalctl -u kubelet` may say more.',
      logTail,
    });
  }
}
