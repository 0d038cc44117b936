import { CPU } from '../../../../shared/node/os/index.ts';
import type { Job } from '../../components/install/job.ts';
import { type NodeCpu, nodePayload, type NodePayload, type PayloadRequest } from '../../components/node-payload.ts';
import { SSH_ADDONS } from './addons.ts';

/** A node's programs and images, and the images of every add-on on offer, since a host can pull none. */
export async function hostPayload(request: Omit<PayloadRequest, 'cpu'>, job: Job): Promise<NodePayload> {
  const cpu = CPU.go as NodeCpu;
  const payload = await nodePayload({ ...request, cpu }, job);
  const context = { signal: job.signal, waitingFor: (activity: string): void => job.report({ activity }) };
  const addons = [...SSH_ADDONS.defaults, ...SSH_ADDONS.optional];
  const archives = await Promise.all(addons.map(async ({ images }) => (await images?.(cpu, context)) ?? []));
  return {
    ...payload,
    images: [...new Map([...payload.images, ...archives.flat()].map((one) => [one.sha256, one])).values()],
  };
}
