/** The upstream files that add-ons are taken from, by the pinned module that holds them. They are copied unchanged. */
export const ADDON_SOURCES = {
  aws: ['templates/cluster-template.yaml', 'cmd/clusterawsadm/cloudformation/bootstrap/fixtures/default.yaml'],
  azureCloudProvider: [
    'examples/out-of-tree/cloud-controller-manager.yaml',
    'examples/out-of-tree/cloud-node-manager.yaml',
  ],
  vsphere: [
    'templates/cluster-template.yaml',
    // For the tests of Ignition and ClusterClass.
    'templates/cluster-template-ignition.yaml',
    'templates/cluster-template-topology.yaml',
    'templates/clusterclass-template.yaml',
  ],
  ibmcloud: ['templates/cluster-template.yaml', 'templates/cluster-template-powervs.yaml'],
  nutanix: ['templates/cluster-template.yaml', 'templates/csi3/nutanix-csi-storage.yaml'],
} as const;

export type AddonModule = keyof typeof ADDON_SOURCES;
