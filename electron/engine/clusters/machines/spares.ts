// The provider's list of the user's hosts.
import { hostSource, placedHosts } from '../../../../shared/common/hosts.ts';
import { retryOnConflict } from '../../../../shared/node/kube/client.ts';
import type { StepContext } from '../../runs/run.ts';
import { clusterId } from '../store.ts';
import type { CapiObject } from '../view/view.ts';
import type { Managed } from './managed.ts';
import { abandonedHosts } from './roster.ts';

/** Gives the provider the hosts of the record, in their order. */
export async function submitHosts({ management, store }: Managed): Promise<void> {
  const { infrastructure } = management.view;
  const hosts = placedHosts((await store.record()).answers);
  if (infrastructure) await management.change(infrastructure, { spec: { hosts } });
}

/** Cleans a host that was let go uncleaned, and does nothing to any other. Its volumes were given up with its machine. */
export async function reclaimHost(cluster: Managed, address: string, context: StepContext): Promise<void> {
  const { management, platform, store } = cluster;
  const { infrastructure } = management.view;
  const fleet = await platform.machines?.fleet?.();
  if (!fleet || !infrastructure || !abandonedHosts(management.view).includes(address)) return;
  const record = await store.record();
  const source = hostSource(record.answers.hosts?.find((host) => host.address === address) ?? { address });
  context.waitingFor(`${address} to be cleaned`);
  await fleet.clean(record.answers, address, {
    owner: clusterId(record),
    keepStorage: false,
    signal: context.signal,
    log: (text) => context.log({ time: Date.now(), source, level: 'info', text }),
  });
  const what = `the provider to take ${address} back`;
  await management.retryTransient(what, (signal) =>
    retryOnConflict(async () => {
      const { metadata, spec } = (await management.client.find<CapiObject>(infrastructure, signal)) ?? infrastructure;
      const usedHosts = spec.usedHosts?.filter((host) => !(host.address === address && host.abandoned));
      const patch = { metadata: { resourceVersion: metadata.resourceVersion }, spec: { usedHosts } };
      await management.client.patch(infrastructure, patch, '', signal);
    }),
  );
  await management.until((view) => (abandonedHosts(view).includes(address) ? what : undefined));
}
