import type { Question } from '../../../shared/common/platforms.ts';
import { listChoices } from '../../engine/answers/account.ts';
import { existing } from '../../engine/clusters/plan.ts';
import { credentialQuestions, replaceCredentials } from '../../engine/clusters/operations/credentials.ts';
import { previewDelete } from '../../engine/clusters/operations/delete/preview.ts';
import { upgradeQuestions } from '../../engine/clusters/operations/upgrade/index.ts';
import { ClusterSession } from '../../engine/clusters/session/session.ts';
import { UNCANCELLED } from './limits.ts';
import type { CallHandlers } from '../dispatch.ts';
import type { PageAnswers } from './page-answers.ts';

type Names = `cluster.${'questions' | 'choices' | 'credentials' | 'contents'}`;

export function cloudCallHandlers(page: PageAnswers): Pick<CallHandlers, Names> {
  return {
    'cluster.questions': ({ name, about }): Promise<Question[]> =>
      about === 'upgrade' ? upgradeQuestions(name) : credentialQuestions(name),
    'cluster.choices': async ({ name, variable, version }) => {
      const store = await existing(name);
      const { answers } = await ClusterSession.open(store, await store.record(), {}, 'machines');
      const kubernetesVersion = version.trim().replace(/^(?=\d)/, 'v') || answers.kubernetesVersion;
      return listChoices(variable, { ...answers, kubernetesVersion }, UNCANCELLED);
    },
    'cluster.credentials': async ({ name, variables, storage }) =>
      replaceCredentials(name, page.acceptVariables(variables, await credentialQuestions(name)), {
        storage,
      }),
    'cluster.contents': ({ name }) => previewDelete(name, UNCANCELLED),
  };
}
