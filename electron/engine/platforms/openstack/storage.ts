// The Cinder CSI driver. Its controller signs in with a copy of the account, in a Secret.
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Manifest, reference, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import { containerOf, csiStorage, driverPod, runOnControlPlane } from '../../addons/csi.ts';
import { releaseObjects } from '../../addons/upstream.ts';
import { STORAGE_RELEASES } from '../../components/storage-releases.ts';
import { gcfgSection } from '../cloud/gcfg.ts';
import { cloudConf } from './login.ts';

const { version, files } = STORAGE_RELEASES.cinder;
const LOGIN = 'cinder-csi-config';
const LOGIN_VOLUME = 'secret-cinderplugin';

async function objects(answers: Answers): Promise<Manifest[]> {
  const { OPENSTACK_CACERT: ca, OPENSTACK_VOLUME_ZONE: zone } = answers.variables;
  const all = await releaseObjects('cinder', ...files);
  const [controller, node] = [
    runOnControlPlane(all, 'csi-cinder-controllerplugin'),
    driverPod(all, 'csi-cinder-nodeplugin'),
  ];
  // The node's plugin has the same port of the machine.
  controller.hostNetwork = false;
  for (const one of containerOf(controller, 'cinder-csi-plugin').env ?? [])
    if (one.name === 'CLUSTER_NAME') one.value = answers.name;
  // Upstream shares the cloud controller's Secret with every node, whose plugin needs none.
  for (const pod of [controller, node]) pod.volumes = pod.volumes.filter(({ name }) => name !== LOGIN_VOLUME);
  const plugin = containerOf(node, 'cinder-csi-plugin');
  plugin.volumeMounts = plugin.volumeMounts?.filter(({ name }) => name !== LOGIN_VOLUME);
  const login = { name: LOGIN_VOLUME, secret: { secretName: LOGIN } };
  controller.volumes.push(login);

  const zones = gcfgSection('BlockStorage', { 'ignore-volume-az': zone && 'true' });
  const settings = `${cloudConf(answers, '/etc/config/ca.crt')}\n${zones}`;
  const data = secretData({ 'cloud.conf': settings, ...(ca && { 'ca.crt': ca }) });
  return [{ ...reference(SECRET, LOGIN, 'kube-system'), data }, ...all];
}

export const driver = csiStorage({
  title: 'Cinder CSI driver',
  volumes: 'Cinder volumes',
  version: () => version,
  provisioner: 'cinder.csi.openstack.org',
  parameters: ({ variables: { OPENSTACK_VOLUME_TYPE: type, OPENSTACK_VOLUME_ZONE: availability } }) => ({
    ...(type && { type }),
    ...(availability && { availability }),
  }),
  shown: { type: 'type', zone: 'availability' },
  objects,
});
