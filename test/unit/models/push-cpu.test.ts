import { expect, test } from 'vitest';
import { ensureImages, refuseOtherCpu } from '../../../electron/engine/models/images/ensure-images.ts';
import { CPU } from '../../../shared/node/os/index.ts';
import { OTHER_CPU } from '../../support/image-archives.ts';
import { startRecordingProxy } from '../../support/recording-proxy.ts';

const { signal } = new AbortController();
const clusterOf = (...cpus: string[]): any => ({
  list: async () => ({ items: cpus.map((cpu) => ({ metadata: { labels: { 'kubernetes.io/arch': cpu } } })) }),
});

test('nothing is pushed for a cluster whose nodes all have another CPU', async () => {
  await using registry = await startRecordingProxy();
  const request = { repository: `${new URL(registry.origin).host}/team`, kube: clusterOf(OTHER_CPU) };
  await expect(ensureImages(request, { signal, waitingFor() {}, note() {} })).rejects.toThrow(`nodes are ${OTHER_CPU}`);
  await refuseOtherCpu(clusterOf(OTHER_CPU, CPU.go), signal);
  await refuseOtherCpu(clusterOf(), signal);
});
