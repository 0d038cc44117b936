import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Guest } from './guest.ts';

/** A user's own template for vSphere: a ClusterClass whose image is a variable, with the guest's external etcd. */
export function classTemplate(guest: Guest) {
  const pem = (file: string) => readFileSync(join(guest.variables.ETCD_CERTIFICATES, file), 'base64');
  const infrastructure = 'infrastructure.cluster.x-k8s.io/v1beta2';
  const machines = `{apiVersion: ${infrastructure}, kind: VSphereMachineTemplate, name: small}`;
  const secret = (purpose: string, data: string) => `
apiVersion: v1
kind: Secret
metadata:
  name: \${CLUSTER_NAME}-${purpose}
  labels:
    cluster.x-k8s.io/cluster-name: \${CLUSTER_NAME}
type: cluster.x-k8s.io/secret
data: {${data}}`;
  return `${secret('etcd', `tls.crt: ${pem('ca.crt')}`)}
---${secret('apiserver-etcd-client', `tls.crt: ${pem('client.crt')}, tls.key: ${pem('client.key')}`)}
---
apiVersion: ${infrastructure}
kind: VSphereClusterTemplate
metadata: {name: small}
spec:
  template:
    spec:
      server: '\${VSPHERE_SERVER}'
      identityRef: {kind: Secret, name: '\${CLUSTER_NAME}'}
      controlPlaneEndpoint: {host: ${guest.host}, port: ${guest.port}}
---
apiVersion: ${infrastructure}
kind: VSphereMachineTemplate
metadata: {name: small}
spec:
  template:
    spec:
      server: '\${VSPHERE_SERVER}'
      datacenter: DC0
      resourcePool: /DC0/host/DC0_C0/Resources
      datastore: LocalDS_0
      template: from-the-cluster
      cloneMode: \${CLONE_MODE:=fullClone}
      network: {devices: [{networkName: VM Network, dhcp4: true}]}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: {name: small}
spec:
  template:
    spec:
      kubeadmConfigSpec:
        clusterConfiguration:
          etcd:
            external: {endpoints: ['${guest.variables.ETCD_ENDPOINTS}'], caFile: /ca.crt, certFile: /client.crt, keyFile: /client.key}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: small}
spec: {template: {spec: {preKubeadmCommands: [hostname]}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: small}
spec:
  infrastructure:
    templateRef: {apiVersion: ${infrastructure}, kind: VSphereClusterTemplate, name: small}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: small}
    machineInfrastructure: {templateRef: ${machines}}
  workers:
    machineDeployments:
      - class: worker
        bootstrap:
          templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: small}
        infrastructure: {templateRef: ${machines}}
  variables:
    - {name: image, required: true, schema: {openAPIV3Schema: {type: string}}}
  patches:
    - name: trust
      definitions:
        - selector: {apiVersion: ${infrastructure}, kind: VSphereClusterTemplate, matchResources: {infrastructureCluster: true}}
          jsonPatches: [{op: add, path: /spec/template/spec/thumbprint, value: '\${VSPHERE_TLS_THUMBPRINT}'}]
    - name: image
      definitions:
        - selector:
            apiVersion: ${infrastructure}
            kind: VSphereMachineTemplate
            matchResources: {controlPlane: true, machineDeploymentClass: {names: [worker]}}
          jsonPatches: [{op: replace, path: /spec/template/spec/template, valueFrom: {variable: image}}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: \${CLUSTER_NAME}
spec:
  topology:
    classRef: {name: small}
    version: \${KUBERNETES_VERSION}
    controlPlane:
      replicas: \${CONTROL_PLANE_MACHINE_COUNT}
    variables:
      - {name: image, value: '\${VSPHERE_TEMPLATE}'}
    workers:
      machineDeployments:
        - class: worker
          name: main
          replicas: \${WORKER_MACHINE_COUNT}
        - {class: worker, name: spare, replicas: 0}
`;
}
