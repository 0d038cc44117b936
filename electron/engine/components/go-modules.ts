// The build replaces this file with the value of GO_MODULES, so that a bundle needs no assets to find its components.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_VERSION } from '../../../shared/common/models/agent-image.ts';

export interface GoModule {
  name: string;
  /** From the top of the checkout. */
  folder: string;
  /** The upstream module that go.mod pins, or this module's own name when the code is ours. */
  upstream: string;
  version: string;
  /** The oldest Go that builds it. */
  goVersion: string;
  /** Covers go.mod, go.sum and any Go source. */
  digest: string;
}

function readGoModule(name: string, upstream: string, own?: Pick<GoModule, 'folder' | 'version'>): GoModule {
  const folder = own?.folder ?? `assets/components/${name}`;
  const path = join(import.meta.dirname, '../../..', folder);
  const lines = readFileSync(join(path, 'go.mod'), 'utf8').split('\n');
  const statements = lines.map((line) =>
    line
      .trim()
      .replace(/^require /, '')
      .split(/\s+/),
  );
  const versionOf = (subject: string): string => {
    const version = statements.find(([first, second]) => first === subject && second)?.[1];
    if (!version) throw new Error(`${join(path, 'go.mod')} gives no version for ${subject}`);
    return version;
  };
  const hash = createHash('sha256');
  const sources = readdirSync(path).filter((file) => /^go\.(mod|sum)$|\.go$/.test(file));
  for (const file of sources.sort()) hash.update(file).update(readFileSync(join(path, file)));
  const version = own?.version ?? versionOf(upstream);
  return { name, folder, upstream, version, goVersion: versionOf('go'), digest: hash.digest('hex') };
}

export const GO_MODULES = {
  etcd: readGoModule('etcd', 'go.etcd.io/etcd/server/v3'),
  clusterApi: readGoModule('cluster-api', 'sigs.k8s.io/cluster-api'),
  containerd: readGoModule('containerd', 'github.com/containerd/containerd/v2'),
  cni: readGoModule('cni', 'github.com/containernetworking/plugins'),
  coredns: readGoModule('coredns', 'github.com/coredns/coredns'),
  kubeadm: readGoModule('kubeadm', 'sigs.k8s.io/cluster-api'),
  aws: readGoModule('aws', 'sigs.k8s.io/cluster-api-provider-aws/v2'),
  azure: readGoModule('azure', 'sigs.k8s.io/cluster-api-provider-azure'),
  azureCloudProvider: readGoModule('azure', 'sigs.k8s.io/cloud-provider-azure'),
  aso: readGoModule('aso', 'github.com/Azure/azure-service-operator/v2'),
  controllerGen: readGoModule('controller-gen', 'sigs.k8s.io/controller-tools'),
  gcp: readGoModule('gcp', 'sigs.k8s.io/cluster-api-provider-gcp'),
  openstack: readGoModule('openstack', 'sigs.k8s.io/cluster-api-provider-openstack'),
  vsphere: readGoModule('vsphere', 'sigs.k8s.io/cluster-api-provider-vsphere'),
  ibmcloud: readGoModule('ibmcloud', 'sigs.k8s.io/cluster-api-provider-ibmcloud'),
  nutanix: readGoModule('nutanix', 'github.com/nutanix-cloud-native/cluster-api-provider-nutanix'),
  vcsim: readGoModule('vcsim', 'github.com/vmware/govmomi'),
  awsCloudController: readGoModule('aws-cloud-controller', 'k8s.io/cloud-provider-aws'),
  vsphereCloudController: readGoModule('vsphere-cloud-controller', 'k8s.io/cloud-provider-vsphere'),
  pebble: readGoModule('pebble', 'github.com/canonical/pebble'),
  flannel: readGoModule('flannel', 'github.com/flannel-io/flannel'),
  metricsServer: readGoModule('metrics-server', 'sigs.k8s.io/metrics-server'),
  localPath: readGoModule('local-path', 'github.com/rancher/local-path-provisioner'),
  jujud: readGoModule('jujud', 'slipway/jujud', { folder: 'agent/jujud', version: AGENT_VERSION }),
};
