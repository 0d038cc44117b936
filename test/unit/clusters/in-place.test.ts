import { expect, test } from 'vitest';
import { memberWait } from '../../../electron/engine/clusters/in-place/health.ts';
import { disagreements, upgradedConfiguration } from '../../../electron/engine/clusters/in-place/objects.ts';

const LOCAL_MODE = { ControlPlaneKubeletLocalMode: true };
const object = (kind: string, name: string, spec: object, labels = {}): any => ({
  kind,
  metadata: { name, labels },
  spec,
});
const controlPlane = (version: string, clusterConfiguration = {}) =>
  object('KubeadmControlPlane', 'plane', { version, kubeadmConfigSpec: { clusterConfiguration } });
const config = (clusterConfiguration: object) =>
  object('KubeadmConfig', 'config', { clusterConfiguration }, { 'cluster.x-k8s.io/control-plane': '' });
const patches = (...objects: any[]) =>
  Object.fromEntries(disagreements(objects).map(({ object, spec }) => [object.metadata.name, spec]));

test('only the objects that are behind the control plane are changed', () => {
  const template = (version: string) => ({ template: { spec: { version } } });
  expect(
    patches(
      controlPlane('v1.34.3'),
      config({ featureGates: LOCAL_MODE }),
      object('KubeadmConfig', 'worker-config', {}),
      object('Machine', 'done', { version: 'v1.34.3' }),
      object('Machine', 'behind', { version: 'v1.33.4' }),
      object('MachineSet', 'set', template('v1.33.4')),
      object('MachineDeployment', 'pool', template('v1.34.3')),
    ),
  ).toEqual({ behind: { version: 'v1.34.3' }, set: template('v1.34.3') });
});

test('from v1.36 a configuration loses the gate that Cluster API no longer expects', () => {
  expect(patches(controlPlane('v1.36.0'), config({ featureGates: LOCAL_MODE }))).toEqual({
    config: { clusterConfiguration: { featureGates: null } },
  });
  expect(
    patches(controlPlane('v1.36.0', { featureGates: { Other: true } }), config({ featureGates: LOCAL_MODE })),
  ).toEqual({
    config: { clusterConfiguration: { featureGates: { ControlPlaneKubeletLocalMode: null, Other: true } } },
  });
  expect(patches(controlPlane('v1.36.0'), config({}))).toEqual({});
  expect(['v1.35.9', 'v1.36.0'].map((version) => upgradedConfiguration({ featureGates: LOCAL_MODE }, version))).toEqual(
    [{ featureGates: LOCAL_MODE }, { featureGates: {} }],
  );
});

test('a configuration follows the control plane’s arguments', () => {
  const withArguments = { extraArgs: [{ name: 'v', value: '2' }] };
  expect(patches(controlPlane('v1.36.0', { apiServer: withArguments }), config({ scheduler: withArguments }))).toEqual({
    config: { clusterConfiguration: { apiServer: withArguments, scheduler: null } },
  });
});

test('a status from before the change does not end the wait', () => {
  const conditions = [{ type: 'Ready', status: 'True' }];
  const node: any = {
    kind: 'Node',
    metadata: { name: 'one' },
    status: { conditions, nodeInfo: { kubeletVersion: 'v1.34.3' } },
  };
  const pods = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'].map((component) => ({
    ...object(
      'Pod',
      `${component}-one`,
      { nodeName: 'one', containers: [{ image: `${component}:v1.33.4` }] },
      { component },
    ),
    status: { conditions },
  }));
  const member: any = { node: 'one', role: 'control-plane' };
  expect(memberWait([node, ...pods], member)).toBeUndefined();
  expect(memberWait([node, ...pods], member, { version: 'v1.34.3' })).toBe('kube-apiserver on one to be ready');
  expect(memberWait([node, ...pods], member, { labels: { renewed: '1' } })).toBe('etcd on one to be ready');
  const staticPods: any = [{ metadata: { name: 'etcd-one', uid: 'new' } }];
  pods[0].metadata.annotations = { 'kubernetes.io/config.mirror': 'old' };
  expect(memberWait([node, ...pods], member, { staticPods })).toBe('etcd-one to restart');
  pods[0].metadata.annotations = { 'kubernetes.io/config.mirror': 'new' };
  expect(memberWait([node, ...pods], member, { staticPods })).toBeUndefined();
  expect(memberWait([node], { ...member, role: 'worker' }, { version: 'v1.35.0' })).toBe(
    'the kubelet of one to run v1.35.0',
  );
});
