// The calls that sign in to an account, for a new cluster or for one that exists.
import { findAccounts, listChoices, repairCheck, testConnection } from '../../engine/answers/account.ts';
import { credentialQuestions, replaceCredentials } from '../../engine/clusters/operations/credentials.ts';
import { upgradeQuestions } from '../../engine/clusters/operations/upgrade/index.ts';
import { existing } from '../../engine/clusters/plan.ts';
import { ClusterSession } from '../../engine/clusters/session/session.ts';
import { secretStorageStatus } from '../../engine/credentials/keychain.ts';
import { rememberAccount } from '../../engine/credentials/accounts.ts';
import { platformNamed } from '../../engine/platforms/index.ts';
import type { CallHandlers } from '../dispatch.ts';
import { UNCANCELLED } from './limits.ts';
import type { PageAnswers } from './page-answers.ts';

type Names =
  | 'secrets.status'
  | `cluster.${'questions' | 'choices' | 'credentials'}`
  | Extract<keyof CallHandlers, `account.${string}`>;

export function accountCallHandlers(page: PageAnswers): Pick<CallHandlers, Names> {
  return {
    'secrets.status': () => secretStorageStatus(),
    'account.find': async ({ platform }) => {
      const { questions } = platformNamed(platform).info;
      const found = await findAccounts(platform);
      return found.map((account) => ({ ...account, variables: page.offerVariables(account.variables, questions) }));
    },
    'account.test': async (answers) => testConnection(await page.accept(answers), UNCANCELLED),
    'account.list': async ({ variable, answers }) => listChoices(variable, await page.accept(answers), UNCANCELLED),
    'account.repair': async ({ id, answers }) => repairCheck(id, await page.accept(answers), UNCANCELLED),
    'account.remember': async (answers) => void (await rememberAccount(await page.accept(answers))),

    'cluster.questions': ({ name, about }) =>
      about === 'upgrade' ? upgradeQuestions(name) : credentialQuestions(name),
    'cluster.choices': async ({ name, variable, version }) => {
      const store = await existing(name);
      const { answers } = await ClusterSession.open(store, await store.record(), {}, 'machines');
      const kubernetesVersion = version.trim().replace(/^(?=\d)/, 'v') || answers.kubernetesVersion;
      return listChoices(variable, { ...answers, kubernetesVersion }, UNCANCELLED);
    },
    'cluster.credentials': async ({ name, variables, storage }) =>
      replaceCredentials(name, page.acceptVariables(variables, await credentialQuestions(name)), { storage }),
  };
}
