// kube-vip is a file of the control plane's machines, so it changes only as an upgrade replaces them.
import { KUBE_VIP_FILE } from '../../../platforms/cloud/kube-vip.ts';
import type { CapiObject } from '../../view/view.ts';
import type { Stage } from './stages.ts';

export function kubeVipOf(controlPlane: Partial<CapiObject> | undefined): string | undefined {
  return controlPlane?.spec?.kubeadmConfigSpec?.files?.find(({ path }) => path === KUBE_VIP_FILE)?.content;
}

/** It goes into the control plane's one patch, since a second would start a second rollout. */
export function withKubeVip(stage: Stage, content: string | undefined): Stage {
  if (!content) return stage;
  const changes = stage.changes.map((change) => {
    const files = change.object.spec.kubeadmConfigSpec?.files?.map((file) =>
      file.path === KUBE_VIP_FILE ? { ...file, content } : file,
    );
    const { spec } = change.patch as { spec: object };
    return files ? { ...change, patch: { spec: { ...spec, kubeadmConfigSpec: { files } } } } : change;
  });
  return { ...stage, changes };
}
