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
import { READ, rule } from '../../addons/parts.ts';
import { addRules, embeddedObjects, upstreamObjects } from '../../addons/upstream.ts';
import { releaseFor } from '../../addons/versions.ts';
import { bareHost, serverOf, thumbprintOf } from './server.ts';

const RELEASES = {
  30: 'v1.30.1',
  31: 'v1.31.0',
  32: 'v1.32.2',
  33: 'v1.33.0',
  34: 'v1.34.0',
  35: 'v1.35.1',
  36: 'v1.36.0',
};

export function vcenterOf(answers: Answers): { server: string; port: string; user: string; password: string } {
  const url = serverOf(answers);
  const { VSPHERE_USERNAME: user = '', VSPHERE_PASSWORD: password = '' } = answers.variables;
  return { server: bareHost(url), port: url.port || '443', user, password };
}

/** It holds the cloud controller manager and the CSI driver, and the machines' configuration too. */
export function upstreamTemplate(answers: Answers): Promise<Manifest[]> {
  return upstreamObjects('vsphere', 'templates/cluster-template.yaml', {
    CPI_IMAGE_K8S_VERSION: releaseFor(RELEASES, answers),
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
  addRules(programs, 'cloud-controller-manager', rule('discovery.k8s.io', ['endpointslices'], READ));
  return [{ ...SECRET, metadata: secret, data: secretData(login) }, config, ...programs];
}

export const cloudProvider = cloudController({
  title: 'vSphere cloud controller manager',
  releases: RELEASES,
  override: 'CPI_IMAGE_K8S_VERSION',
  needs: ['VSPHERE_DATACENTER'],
  workload: [DAEMON_SET, 'vsphere-cpi'],
  image: '/cloud-provider-vsphere',
  objects: cloudProviderObjects,
});

export const addons: Addon[] = [calico(), flannel(), cloudProvider];
