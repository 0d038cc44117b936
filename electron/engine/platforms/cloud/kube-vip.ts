// Upstream's templates start kube-vip from a file that each control plane is given.
import { manifestsIn } from '../../../../shared/node/yaml/read.ts';
import { toKubeYaml } from '../../../../shared/node/yaml/write.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';

/** It needs only Leases, Services and their endpoints, so one release serves every Kubernetes that is offered. */
const VERSION = 'v0.9.2';
export const KUBE_VIP = `kube-vip ${VERSION}`;
export const KUBE_VIP_FILE = '/etc/kubernetes/manifests/kube-vip.yaml';
const KUBEADM_PORT = 6443;

/** The parts of a KubeadmConfigSpec that we take over from upstream. */
interface UpstreamConfig {
  files?: { path: string; content: string }[];
  users?: Record<string, unknown>[];
  preKubeadmCommands?: string[];
  postKubeadmCommands?: string[];
}

interface Pod {
  spec: { containers: [{ image: string; env: { name: string; value: string }[] }] };
}

function withSettings(podYaml: string, settings: Record<string, string>): string {
  const pod = manifestsIn(podYaml)[0] as Pod;
  const [container] = pod.spec.containers;
  container.image = `ghcr.io/kube-vip/kube-vip:${VERSION}`;
  container.env = container.env.map(({ name, value }) => ({
    // Its name before v0.9.
    name: name === 'vip_cidr' ? 'vip_subnet' : name,
    value: settings[name] ?? value,
  }));
  return toKubeYaml(pod);
}

/** Upstream's user exists only to be signed in to, so without a key there is none. */
function adopted(config: UpstreamConfig, sshKey: string | undefined): UpstreamConfig {
  const { preKubeadmCommands, postKubeadmCommands } = config;
  const users = sshKey ? config.users?.map((user) => ({ ...user, sshAuthorizedKeys: [sshKey] })) : undefined;
  return { preKubeadmCommands, postKubeadmCommands, users };
}

/** The KubeadmConfigSpecs in one of upstream's templates, with our kube-vip. `settings` replace those of its environment. */
export function kubeadmConfigsIn<Config>(
  upstream: readonly Manifest[],
  settings: Record<string, string> = {},
): Record<'controlPlane' | 'workers', Config> {
  const specOf = (wanted: string): unknown => upstream.find(({ kind }) => kind === wanted)?.spec;
  const { kubeadmConfigSpec } = specOf('KubeadmControlPlane') as { kubeadmConfigSpec: Config & UpstreamConfig };
  const files = kubeadmConfigSpec.files?.map((file) =>
    file.path === KUBE_VIP_FILE ? { ...file, content: withSettings(file.content, settings) } : file,
  );
  return {
    controlPlane: { ...kubeadmConfigSpec, files },
    workers: (specOf('KubeadmConfigTemplate') as { template: { spec: Config } }).template.spec,
  };
}

/** The files, commands and user of upstream's machines. `settings` replace those of kube-vip's environment. */
export function upstreamConfigs(
  upstream: readonly Manifest[],
  sshKey: string | undefined,
  settings: Record<string, string>,
): Record<'controlPlane' | 'workers', Record<string, unknown>> {
  const { controlPlane, workers } = kubeadmConfigsIn<UpstreamConfig>(upstream, settings);
  const { files } = controlPlane;
  return { controlPlane: { ...adopted(controlPlane, sshKey), files }, workers: { ...adopted(workers, sshKey) } };
}

/** Nothing translates ports behind a virtual address, so the API server must listen on the endpoint's own. */
export function listeningOn(bindPort: number, cluster: readonly Manifest[]): Manifest[] {
  return cluster.map((object) => {
    if (object.kind !== 'KubeadmControlPlane' || bindPort === KUBEADM_PORT) return object;
    const spec = object.spec as { kubeadmConfigSpec: Record<'initConfiguration' | 'joinConfiguration', object> };
    const config = spec.kubeadmConfigSpec;
    const endpoint = { localAPIEndpoint: { bindPort } };
    const initConfiguration = { ...config.initConfiguration, ...endpoint };
    const joinConfiguration = { ...config.joinConfiguration, controlPlane: endpoint };
    return { ...object, spec: { ...spec, kubeadmConfigSpec: { ...config, initConfiguration, joinConfiguration } } };
  });
}
