import { findAccounts, listChoices, repairCheck, testConnection } from '../../engine/answers/account.ts';
import { rememberAccount, secretStorageStatus } from '../../engine/credentials/index.ts';
import { platformNamed } from '../../engine/platforms/index.ts';
import type { CallHandlers } from '../dispatch.ts';
import { UNCANCELLED } from './limits.ts';
import type { PageAnswers } from './page-answers.ts';

type Names = 'secrets.status' | Extract<keyof CallHandlers, `account.${string}`>;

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
  };
}
