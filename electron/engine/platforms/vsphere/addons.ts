// Upstream's cloud controller manager and CSI driver, with their settings written from the answers.
import type { Answers } from '../../../../shared/common/answers.ts';
import { toKubeYaml } from '../../../../shared/node/yaml/write.ts';
import {
  CONFIG_MAP,
  DAEMON_SET,
  DEPLOYMENT,
  identityOf,
  type Manifest,
  reference,
  SECRET,
  secretData,
} from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { embeddedObjects, upstreamObjects } from '../../addons/upstream.ts';
import { gcfgQuoted, gcfgSection } from '../cloud/gcfg.ts';
import { bareHost, serverOf, thumbprintOf } from './server.ts';

/** The cloud provider has a release for each minor version of Kubernetes. */
export function cloudProviderVersion({ variables, kubernetesVersion }: Answers): string {
  return variables.CPI_IMAGE_K8S_VERSION ?? kubernetesVersion.replace(/^(v\d+\.\d+).*/, '$1.0');
}

function vcenterOf(answers: Answers): { server: string; port: string; user: string; password: string } {
  const url = serverOf(answers);
  const { VSPHERE_USERNAME: user = '', VSPHERE_PASSWORD: password = '' } = answers.variables;
  return { server: bareHost(url), port: url.port || '443', user, password };
}

/** It holds both add-ons, and the machines' configuration too. */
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

async function storageObjects(answers: Answers): Promise<Manifest[]> {
  const { server, ...login } = vcenterOf(answers);
  const settings = [
    gcfgSection('Global', { thumbprint: thumbprintOf(answers) }),
    gcfgSection(`VirtualCenter ${gcfgQuoted(server)}`, { ...login, datacenters: answers.variables.VSPHERE_DATACENTER }),
    gcfgSection('Network', { 'public-network': answers.variables.VSPHERE_NETWORK }),
  ];
  const config = {
    ...SECRET,
    metadata: { name: 'vsphere-config-secret', namespace: 'vmware-system-csi' },
    data: secretData({ 'csi-vsphere.conf': settings.join('\n') }),
  };
  return [...embeddedObjects(await upstreamTemplate(answers), 'csi-manifests'), config];
}

const csi: Addon = {
  name: 'csi',
  title: 'vSphere CSI driver',
  summary: 'Makes volumes on your datastores, for a StorageClass of yours.',
  // Its sidecars go with it, so this changes only with the manifest.
  version: () => 'v3.3.1',
  objects: storageObjects,
  inherited: {
    workload: reference(DEPLOYMENT, 'vsphere-csi-controller', 'vmware-system-csi'),
    image: 'csi-vsphere/driver',
  },
};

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
  csi,
];
