// A forced delete on the user's own hosts, which needs nothing but the record.
import type { DeletionReport } from '../../../../../shared/common/cluster-contents.ts';
import { messageOf } from '../../../../../shared/common/errors.ts';
import { hostSource } from '../../../../../shared/common/hosts.ts';
import { Semaphore } from '../../../../../shared/node/async/semaphore.ts';
import type { Fleet } from '../../../platforms/platform.ts';
import type { Step } from '../../../runs/run.ts';
import { clusterId, type ClusterRecord } from '../../store.ts';

/** A jump host drops connections once ten are logging in. */
const AT_ONCE = 8;

/** A host that is not this cluster's is left untouched, and one that fails is named. */
export function cleanHostsStep(fleet: Fleet, record: ClusterRecord, keepStorage: boolean): Step {
  const { answers } = record;
  const { volumesFolder, cleanCommand } = fleet;
  return {
    id: 'hosts',
    title: 'Clean the hosts',
    async run({ signal, waitingFor, note, log, setResult }) {
      const turns = new Semaphore(AT_ONCE);
      const uncleaned: string[] = [];
      waitingFor('the hosts to be cleaned');
      const cleanings = (answers.hosts ?? []).map(async (host) => {
        const write = (text: string): void => log({ time: Date.now(), source: hostSource(host), level: 'info', text });
        const options = { owner: clusterId(record), keepStorage, signal, log: write };
        try {
          await turns.run(() => fleet.clean(answers, host.address, options), signal);
        } catch (error) {
          signal.throwIfAborted();
          uncleaned.push(host.address);
          note(
            `${host.address} was not cleaned. ${messageOf(error)} Unless it was only a spare, run \`${cleanCommand}\` on it.`,
          );
        }
      });
      await Promise.all(cleanings);
      if (keepStorage) note(`Any volumes are still in ${volumesFolder} on the hosts.`);
      setResult({ uncleaned, ...({ destroyed: [], left: [], hostFolder: volumesFolder } satisfies DeletionReport) });
    },
  };
}
