import { expect, test } from 'vitest';
import { kubeVipOf, withKubeVip } from '../../../electron/engine/clusters/operations/upgrade/kube-vip.ts';
import { originOf, stagesBack } from '../../../electron/engine/clusters/operations/upgrade/origin.ts';
import { groupChange } from '../../../electron/engine/clusters/operations/upgrade/stages.ts';
import { KUBE_VIP, KUBE_VIP_FILE, kubeadmConfigsIn } from '../../../electron/engine/platforms/cloud/kube-vip.ts';
import { manifestsIn } from '../../../shared/node/yaml/read.ts';
import { ADDON_VARIABLES } from '../../support/clouds/delivered.ts';

test.for(['vsphere', 'nutanix', 'powervs'])(
  '%s runs the pinned kube-vip, with the settings that it reads',
  async (id) => {
    const { upstreamTemplate } = await import(`../../../electron/engine/platforms/${id}/addons.ts`);
    const upstream = await upstreamTemplate({
      name: 'demo',
      kubernetesVersion: 'v1.36.1',
      variables: ADDON_VARIABLES[id],
    });
    const kubeadmConfigSpec = kubeadmConfigsIn<object>(upstream).controlPlane;
    const [{ image, env }] = (manifestsIn(kubeVipOf({ spec: { kubeadmConfigSpec } })!)[0] as any).spec.containers;
    expect(image).toBe(`ghcr.io/kube-vip/${KUBE_VIP.replace(' ', ':')}`);
    expect(env.map(({ name }: any) => name).filter((name: string) => /^vip_(cidr|subnet)$/.test(name))).toEqual([
      'vip_subnet',
    ]);
  },
);

test('an upgrade changes that one file, and taking it back restores it', () => {
  const files = (content: string) => [
    { path: '/etc/mine', content: 'mine' },
    { path: KUBE_VIP_FILE, content },
  ];
  const viewWith = (content: string): any => ({
    controlPlane: {
      kind: 'KubeadmControlPlane',
      metadata: { name: 'demo' },
      spec: { kubeadmConfigSpec: { files: files(content) } },
    },
    pools: [],
    machines: [],
  });
  const before = viewWith('old');
  const forward = withKubeVip({ templates: [], changes: [groupChange(before.controlPlane, 'v1.35.0')] }, 'new');
  expect(forward.changes[0].patch).toEqual({
    spec: { version: 'v1.35.0', kubeadmConfigSpec: { files: files('new') } },
  });

  const back = (answers: object) =>
    stagesBack(viewWith('new'), originOf({ answers: { kubernetesVersion: 'v1.34.3', ...answers } } as any, before)!)[0]
      .changes[0].patch;
  expect(back({})).toEqual({ spec: { version: 'v1.34.3', kubeadmConfigSpec: { files: files('old') } } });
  expect(back({ template: '/mine.yaml' })).toEqual({ spec: { version: 'v1.34.3' } });
});
