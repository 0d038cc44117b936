import { isDeepStrictEqual } from 'node:util';
import { retryOnConflict } from '../../../../../shared/node/kube/client.ts';
import { CONFIG_MAP, type DataObject, reference } from '../../../../../shared/node/kube/objects.ts';
import { manifestsIn } from '../../../../../shared/node/yaml/read.ts';
import { toKubeYaml } from '../../../../../shared/node/yaml/write.ts';
import type { ClusterSession } from '../../session/session.ts';

type Configuration = Record<string, unknown>;

const KUBEADM_CONFIG = reference(CONFIG_MAP, 'kubeadm-config', 'kube-system');

/** Changes the ClusterConfiguration from which kubeadm joins and upgrades control planes, if the cluster has one. */
export async function editKubeadmConfig(
  session: ClusterSession,
  edit: (configuration: Configuration) => Configuration,
): Promise<void> {
  const kube = await session.connect();
  await session.management.retryTransient('kubeadm’s configuration to be accepted', (signal) =>
    retryOnConflict(async () => {
      const found = await kube.find<DataObject>(KUBEADM_CONFIG, signal);
      const [before] = manifestsIn(found?.data?.ClusterConfiguration ?? '') as (Configuration | undefined)[];
      if (!found || !before || isDeepStrictEqual(edit(before), before)) return;
      await kube.replace({ ...found, data: { ...found.data, ClusterConfiguration: toKubeYaml(edit(before)) } }, signal);
    }),
  );
}
