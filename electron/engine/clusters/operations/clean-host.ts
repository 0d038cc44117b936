// Makes a spare of a host that was unreachable when its machine went.
import { placedHosts } from '../../../../shared/common/hosts.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { requireCapability } from '../capabilities.ts';
import { tidyUp } from '../machines/departure.ts';
import { abandonedHosts, readRoster } from '../machines/roster.ts';
import { reclaimHost } from '../machines/spares.ts';
import { existing, managedRecord, planOnCluster } from '../plan.ts';
import { ClusterSession } from '../session/session.ts';
import { refusal } from './change.ts';
import { hostNamed } from './replace/rules.ts';

export async function planCleanHost({ name, host }: RequestFor<'clean-host'>, options: PlanOptions): Promise<Plan> {
  const store = await existing(name);
  return planOnCluster(store, 'clean-host', options, async () => {
    const record = await managedRecord(store, 'scaling', 'replacing');
    requireCapability(store, record, 'machines');
    const address = hostNamed(record.answers, host)?.address ?? host;
    function requireAbandoned(abandoned: readonly string[]): void {
      if (abandoned.includes(address)) return;
      const isListed = placedHosts(record.answers).some((one) => one.address === address);
      throw refusal(
        'host',
        isListed ? `${address} is in use, or clean already.` : `"${name}" has no host ${JSON.stringify(host)}.`,
        `\`slipway cluster machines ${name}\` shows which hosts need cleaning.`,
      );
    }
    const roster = await readRoster(store);
    if (roster || !record.answers.hosts) requireAbandoned(roster?.abandoned ?? []);
    const session = await ClusterSession.open(store, record, options);
    const clean: Step = {
      id: 'clean',
      title: `Clean ${address}`,
      async run(context) {
        requireAbandoned(abandonedHosts(session.management.view));
        await reclaimHost(session, address, context);
        await tidyUp(session);
      },
    };
    return session.work([...session.startSteps('build'), clean, session.finishStep()]);
  });
}
