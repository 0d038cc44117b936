// The Nutanix CSI driver, from the provider's template for it. It signs in with a copy of the account, in a Secret.
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Manifest, NAMESPACE, reference, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import { csiStorage, driverPod, inNamespace, runOnControlPlane } from '../../addons/csi.ts';
import { named, upstreamObjects } from '../../addons/upstream.ts';

const HOME = 'ntnx-system';
const LOGIN = 'ntnx-pc-secret';
const CALLS = ['provisioner', 'controller-publish', 'controller-expand', 'node-publish'];

async function objects({ variables }: Answers): Promise<Manifest[]> {
  const upstream = await upstreamObjects('nutanix', 'templates/csi3/nutanix-csi-storage.yaml');
  // Its CRD comes with the snapshot controller, which is no part of this add-on.
  const all = upstream.filter(({ kind }) => kind !== 'VolumeSnapshotClass');
  runOnControlPlane(all, 'nutanix-csi-controller');
  // A pool's taints must not keep volumes from the pods that tolerate them.
  driverPod(all, 'nutanix-csi-node').tolerations = [{ operator: 'Exists' }];
  // Upstream tries once, but here the job may start before the cluster's DNS does.
  Object.assign(named(all, ['Job'], 'nutanix-storage-precheck-job').spec as object, { backoffLimit: 10 });
  const key = ['ENDPOINT', 'PORT', 'USER', 'PASSWORD'].map((name) => variables[`NUTANIX_${name}`]).join(':');
  const labels = { 'pod-security.kubernetes.io/enforce': 'privileged' };
  return [
    { ...NAMESPACE, metadata: { name: HOME, labels } },
    { ...reference(SECRET, LOGIN, HOME), data: secretData({ key }) },
    ...inNamespace(all, HOME),
  ];
}

function parameters({ variables }: Answers): Record<string, string> {
  const secrets = CALLS.flatMap((call): [string, string][] => [
    [`csi.storage.k8s.io/${call}-secret-name`, LOGIN],
    [`csi.storage.k8s.io/${call}-secret-namespace`, HOME],
  ]);
  return {
    storageType: 'NutanixVolumes',
    storageContainer: variables.NUTANIX_STORAGE_CONTAINER ?? '',
    // The hypervisor attaches the disk, so a node needs no route to the iSCSI address.
    hypervisorAttached: 'ENABLED',
    ...Object.fromEntries(secrets),
  };
}

export const driver = csiStorage({
  title: 'Nutanix CSI driver',
  volumes: 'volume groups in a storage container',
  version: () => '3.3.4',
  provisioner: 'csi.nutanix.com',
  parameters,
  shown: { container: 'storageContainer' },
  objects,
});
