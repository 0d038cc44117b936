// The calls about the user's own servers.
import type { Answers } from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { withoutBlanks } from '../../engine/answers/problems.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import { platformNamed } from '../../engine/platforms/index.ts';
import type { Fleet } from '../../engine/platforms/platform.ts';
import type { CallHandlers } from '../dispatch.ts';
import { UNCANCELLED } from './limits.ts';
import type { PageAnswers } from './page-answers.ts';

function fleetOf({ platform }: Answers): Promise<Fleet> {
  const fleet = platformNamed(platform).machines?.fleet;
  if (fleet) return fleet();
  throw new InputError('unsupported', `The ${platform} platform has no hosts.`, { remedy: 'Choose the ssh platform.' });
}

export function hostCallHandlers(
  page: PageAnswers,
): Pick<CallHandlers, 'hosts.check' | 'hosts.approveKey' | 'cluster.unknownKey' | 'cluster.approveKey'> {
  const accepted = async (answers: Answers): Promise<Answers> => withoutBlanks(await page.accept(answers));
  return {
    'hosts.check': async ({ answers, only }) => (await fleetOf(answers)).check(await accepted(answers), { only }),
    'hosts.approveKey': async ({ answers, ...key }) =>
      (await fleetOf(answers)).approveKey(await accepted(answers), key, UNCANCELLED),
    async 'cluster.unknownKey'({ name, addresses }) {
      const { answers } = await new ClusterStore(name).record();
      const hosts = addresses.map((address) => ({ address }));
      const checks = await (await fleetOf(answers)).check({ ...answers, hosts }, { only: addresses });
      return checks.find(({ hostKey }) => hostKey)?.hostKey;
    },
    async 'cluster.approveKey'({ name, ...key }) {
      const { answers } = await new ClusterStore(name).record();
      await (await fleetOf(answers)).approveKey(answers, key, UNCANCELLED);
    },
  };
}
