// Upstream's cloud controller manager, with its settings written from the answers.
import type { Answers } from '../../../../shared/common/answers.ts';
import { toKubeYaml } from '../../../../shared/node/yaml/write.ts';
import {
  CONFIG_MAP,
  DAEMON_SET,
  identityOf,
  type Manifest,
  SECRET,
  secretData,
} from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { embeddedObjects, upstreamObjects } from '../../addons/upstream.ts';
import { bareHost, serverOf, thumbprintOf } from './server.ts';

/** The cloud provider has a release for each minor version of Kubernetes. */
export function cloudProviderVersion({ variables, kubernetesVersion }: Answers): string {
  return variables.CPI_IMAGE_K8S_VERSION ?? kubernetesVersion.replace(/^(v\d+\.\d+).*/, '$1.0');
}

export function vcenterOf(answers: Answers): { server: string; port: string; user: string; password: string } {
  const url = serverOf(answers);
  const { VSPHERE_USERNAME: user = '', VSPHERE_PASSWORD: password = '' } = answers.variables;
  return { server: bareHost(url), port: url.port || '443', user, password };
}

/** It holds the cloud controller manager and the CSI driver, and the machines' configuration too. */
export function upstreamTemplate(answers: Answers): Promise<Manifest[]> {
  return upstreamObjects('vsphere', 'templates/cluster-template.yaml', {
    CPI_IMAGE_K8S_VERSION: cloudProviderVersion(answers),
  });
}

async function cloudProviderObjects(answers: Answers): Promise<Manifest[]> {
  const upstream = await upstreamTemplate(answers);
  const { server, port, user, password } = vcenterOf(answers);
  const secret = { name: 'cloud-provider-vsphere-credentials', namespace: 'kube-system' };
  // A key cannot hold the colons of an IPv6 address, for which the cloud provider has a second form.
  const login = server.includes(':')
    ? { server_0: server, username_0: user, password_0: password }
    : { [`${server}.username`]: user, [`${server}.password`]: password };
  const settings = {
    global: {
      port: Number(port),
      secretName: secret.name,
      secretNamespace: secret.namespace,
      thumbprint: thumbprintOf(answers),
    },
    vcenter: { [server]: { server, datacenters: [answers.variables.VSPHERE_DATACENTER] } },
  };
  const config = {
    ...CONFIG_MAP,
    metadata: { name: 'cloud-config', namespace: 'kube-system' },
    data: { 'vsphere.conf': toKubeYaml(settings) },
  };
  const programs = embeddedObjects(upstream, 'cpi-manifests').filter((one) => identityOf(one) !== identityOf(config));
  return [{ ...SECRET, metadata: secret, data: secretData(login) }, config, ...programs];
}

export const addons: Addon[] = [
  calico(),
  flannel(),
  cloudController({
    title: 'vSphere cloud controller manager',
    version: cloudProviderVersion,
    workload: [DAEMON_SET, 'vsphere-cpi'],
    image: '/cloud-provider-vsphere',
    objects: cloudProviderObjects,
  }),
];
