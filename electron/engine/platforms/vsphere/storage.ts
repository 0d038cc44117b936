// The vSphere CSI driver, from the provider's template. Its controller signs in with a copy of the account, in a Secret.
import type { Answers } from '../../../../shared/common/answers.ts';
import { DEPLOYMENT, type Manifest, reference, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import { csiStorage } from '../../addons/csi.ts';
import { embeddedObjects, withImageVersion } from '../../addons/upstream.ts';
import { gcfgQuoted, gcfgSection } from '../cloud/gcfg.ts';
import { upstreamTemplate, vcenterOf } from './addons.ts';
import { thumbprintOf } from './server.ts';

const HOME = 'vmware-system-csi';

/** The tags of a release's images, by a part of their names. */
type Release = { 'csi-vsphere/': string } & Record<string, string>;

function release(driver: string, attacher: string, registrar: string, probe: string): Release {
  return {
    'csi-vsphere/': driver,
    'csi-attacher': attacher,
    'csi-node-driver-registrar': registrar,
    livenessprobe: probe,
    'csi-resizer': 'v1.12.0',
    'csi-snapshotter': 'v8.2.0',
  };
}

/**
 * The provider's template has v3.3.1. The manifests of the later releases have the same objects and rights, so those
 * differ only in their images. Each is the last patch that is known to be published of the series made for that minor.
 */
function releaseFor({ kubernetesVersion }: Answers): Release {
  const minor = Number(kubernetesVersion.split('.')[1]);
  if (minor >= 35) return release('v3.7.2', 'v4.9.0', 'v2.13.0', 'v2.15.0');
  if (minor === 34) return release('v3.6.3', 'v4.9.0', 'v2.13.0', 'v2.15.0');
  if (minor >= 32) return release('v3.5.1', 'v4.8.1', 'v2.13.0', 'v2.15.0');
  if (minor === 31) return release('v3.4.0', 'v4.7.0', 'v2.12.0', 'v2.14.0');
  return { 'csi-vsphere/': 'v3.3.1' };
}

async function objects(answers: Answers): Promise<Manifest[]> {
  const { server, ...login } = vcenterOf(answers);
  const settings = [
    gcfgSection('Global', { thumbprint: thumbprintOf(answers) }),
    gcfgSection(`VirtualCenter ${gcfgQuoted(server)}`, { ...login, datacenters: answers.variables.VSPHERE_DATACENTER }),
    gcfgSection('Network', { 'public-network': answers.variables.VSPHERE_NETWORK }),
  ];
  const config = {
    ...reference(SECRET, 'vsphere-config-secret', HOME),
    data: secretData({ 'csi-vsphere.conf': settings.join('\n') }),
  };
  const programs = embeddedObjects(await upstreamTemplate(answers), 'csi-manifests');
  for (const [image, tag] of Object.entries(releaseFor(answers))) withImageVersion(programs, image, tag);
  return [...programs, config];
}

export const driver = csiStorage({
  title: 'vSphere CSI driver',
  volumes: 'disks on your datastores',
  version: (answers) => releaseFor(answers)['csi-vsphere/'],
  provisioner: 'csi.vsphere.vmware.com',
  // With no policy, the driver chooses among the datastores that every node can reach.
  needs: ['VSPHERE_DATACENTER', 'VSPHERE_NETWORK'],
  parameters: ({ variables: { VSPHERE_STORAGE_POLICY: policy } }) => ({ ...(policy && { storagepolicyname: policy }) }),
  shown: { policy: 'storagepolicyname' },
  objects,
  inherited: { workload: reference(DEPLOYMENT, 'vsphere-csi-controller', HOME), image: 'csi-vsphere/driver' },
});
