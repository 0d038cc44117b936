// The files and commands that give a node the cluster's authorities, mirrors and proxy before kubeadm runs.
import type { Answers } from '../../../../shared/common/answers.ts';
import { argumentField, FILE_ARGUMENTS, type NodeFile, nodeFilesOf } from '../../../../shared/common/node-files.ts';
import { base64 } from '../../../../shared/node/kube/objects.ts';
import { readUserText, unusableFile } from '../../../../shared/node/storage/user-files.ts';
import { readCaCertificates } from '../../settings/ca-certificates.ts';

/** Cluster API takes 10,240 characters for a file, and these go as base64. */
const MAX_FILE_BYTES = 7 * 1024;
/** kubeadm mounts its parent into the API server. */
const ARGUMENT_FOLDER = '/etc/kubernetes/pki/slipway';
const dropIn = (unit: string): string => `/etc/systemd/system/${unit}.service.d/slipway-proxy.conf`;

/** A cloud's balancer has no name yet when the manifests are made, but kubeadm's configuration on the node has it. */
const EXEMPT_ENDPOINT = String.raw`endpoint=$(sed -nE 's/^ *(controlPlaneEndpoint|apiServerEndpoint): *([A-Za-z0-9.-]+).*/\2/p' /run/kubeadm/*.yaml | head -n 1); sed -i "s/NO_PROXY=/&$endpoint,/" ${dropIn('kubelet')}`;

export interface ConfigFile {
  path: string;
  owner: string;
  permissions: string;
  encoding?: 'base64';
  content: string;
}

/** cloud-init renders the content as Jinja, so it must have been checked to hold none. */
const plainFile = (path: string, content: string): ConfigFile => ({
  path,
  owner: 'root:root',
  permissions: '0644',
  content,
});

export const argumentPath = (name: string): string => `${ARGUMENT_FOLDER}/${name}`;

/** As the nodes get it: a text for each certificate of an authority, and one for any other file. */
export async function readNodeFile({ path, field }: NodeFile): Promise<string[]> {
  const isAuthority = field.startsWith('authorities.');
  const texts =
    isAuthority || field === argumentField('oidc-ca-file')
      ? await readCaCertificates(path)
      : [await readUserText(path, 'a file that the nodes get', MAX_FILE_BYTES)];
  const parts = isAuthority ? texts : [texts.join('')];
  if (parts.includes('')) throw unusableFile(path, 'it is empty');
  if (parts.every((text) => Buffer.byteLength(text) <= MAX_FILE_BYTES)) return parts;
  throw unusableFile(path, `it is over ${MAX_FILE_BYTES / 1024} KiB, the limit for a file that the nodes get`);
}

/** For the control planes. */
export async function argumentFiles({ kubernetes }: Answers): Promise<ConfigFile[]> {
  const given = Object.entries(kubernetes?.apiServerArgs ?? {}).filter(([name]) => FILE_ARGUMENTS.includes(name));
  return Promise.all(
    given.map(async ([name, path]): Promise<ConfigFile> => {
      const [text = ''] = await readNodeFile({ path, field: argumentField(name) });
      return { ...plainFile(argumentPath(name), base64(text)), permissions: '0600', encoding: 'base64' };
    }),
  );
}

/**
 * Go programs trust every file in that folder on any distribution, and kubeadm mounts it into the control plane. With no
 * extension, the system's own tools pass these over, so removing them undoes everything.
 */
async function authorityFiles(answers: Answers): Promise<ConfigFile[]> {
  const files = nodeFilesOf({ ...answers, kubernetes: undefined });
  const certificates = new Set((await Promise.all(files.map(readNodeFile))).flat());
  return [...certificates].map((pem, index) => plainFile(`/etc/ssl/certs/slipway-authority-${index + 1}`, pem));
}

/** With no `server`, containerd falls back on the registry itself. */
function mirrorFile(registry: string, mirror: string): ConfigFile {
  const lines = [`[host.${JSON.stringify(mirror)}]`, '  capabilities = ["pull", "resolve"]'];
  // containerd would add /v2 to the path, which in Harbor's proxies comes before the project's name.
  if (new URL(mirror).pathname.includes('/v2/')) lines.push('  override_path = true');
  return plainFile(`/etc/containerd/certs.d/${registry}/hosts.toml`, `${lines.join('\n')}\n`);
}

/** For every node. */
export async function nodeSettings(
  answers: Answers,
  proxy: readonly { name: string; value: string }[],
): Promise<{ files: ConfigFile[]; preKubeadmCommands: string[] }> {
  const authorities = await authorityFiles(answers);
  const mirrors = Object.entries(answers.registries ?? {}).map(([host, { mirror }]) => mirrorFile(host, mirror));
  const unit = ['[Service]', ...proxy.map(({ name, value }) => `Environment="${name}=${value}"`), ''].join('\n');
  const dropIns = proxy.length > 0 ? ['containerd', 'kubelet'].map((name) => plainFile(dropIn(name), unit)) : [];
  return {
    files: [...authorities, ...mirrors, ...dropIns],
    preKubeadmCommands: [
      ...(dropIns.length > 0 ? [EXEMPT_ENDPOINT, 'systemctl daemon-reload'] : []),
      // It reads a mirror's file at each pull, but its environment and the authorities only once.
      ...(dropIns.length + authorities.length > 0 ? ['systemctl restart containerd'] : []),
    ],
  };
}
