// An answers file that uses every key which its platform takes.
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { createCa } from '../../../electron/engine/system/certificates.ts';
import type { Kubectl, TestHome } from '../home.ts';

/** `own` has the name, the variables, the pools and the keys that differ by platform. It may leave out none. */
export async function everyKeyFile(home: TestHome, platform: string, own: Record<string, any>) {
  const file: Record<string, any> = {
    version: 1,
    platform,
    kubernetesVersion: 'v1.34.3',
    controlPlanes: 3,
    kubernetes: {
      featureGates: { ImageVolume: true },
      apiServerArgs: { 'oidc-issuer-url': 'https://login.example.test', 'oidc-client-id': 'kubernetes' },
      controllerManagerArgs: { 'terminated-pod-gc-threshold': '100' },
      schedulerArgs: { v: '2' },
      kubeletArgs: { 'max-pods': '60' },
    },
    registries: { 'docker.io': { mirror: 'https://mirror.example.test' } },
    proxy: { http: 'http://proxy.example.test:3128', https: 'http://proxy.example.test:3128', noProxy: ['.lab.test'] },
    authorities: [home.file('site-ca.pem', (await createCa('A site’s own')).cert)],
    patches: [{ kind: 'KubeadmControlPlane', patch: { metadata: { annotations: { 'example.test/patched': 'yes' } } } }],
    ...own,
  };
  const { keys = [], pool: { variables = [], ...ofPool } = {} } = platformNamed(platform).info.honours!;
  const used = (list: object[]) => list.flatMap((one) => Object.keys(one));
  expect(used([file])).toEqual(expect.arrayContaining([...keys]));
  expect(used(file.pools)).toEqual(expect.arrayContaining(['labels', 'taints', ...Object.keys(ofPool)]));
  expect(used(file.pools.map((pool: any) => pool.variables ?? {}))).toEqual(expect.arrayContaining([...variables]));
  return home.file('every-key.yaml', stringify(file));
}

/**
 * Has the provider make one machine of each MachineDeployment, which Cluster API itself does only once a control plane
 * has booted. Each is named after its MachineDeployment, and is given the boot data of the first control plane.
 */
export async function startOneWorkerOfEach(home: TestHome, kubectl: Kubectl) {
  const { items: machines } = await kubectl.json('get', 'machines');
  const { spec: first } = machines.find(({ spec }: any) => spec.bootstrap.dataSecretName);
  const items = [];
  for (const { apiVersion, metadata, spec } of (await kubectl.json('get', 'machinedeployments')).items) {
    const { infrastructureRef: ref, ...machine } = spec.template.spec;
    const template = await kubectl.json('get', ref.kind, ref.name);
    const named = { name: metadata.name, labels: { 'cluster.x-k8s.io/cluster-name': spec.clusterName } };
    const infrastructureRef = { ...ref, kind: ref.kind.replace(/Template$/, ''), name: named.name };
    const bootstrap = { dataSecretName: first.bootstrap.dataSecretName };
    items.push(
      {
        apiVersion: template.apiVersion,
        kind: infrastructureRef.kind,
        metadata: named,
        spec: template.spec.template.spec,
      },
      { apiVersion, kind: 'Machine', metadata: named, spec: { ...machine, infrastructureRef, bootstrap } },
    );
  }
  const list = { apiVersion: 'v1', kind: 'List', items };
  await kubectl('create', '--validate=false', '-f', home.file('workers.json', JSON.stringify(list)));
}
