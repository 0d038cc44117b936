import { expect, test } from 'vitest';
import { listChoices } from '../../../electron/engine/answers/account.ts';
import { ACCOUNT_ID, API_KEY, iam } from '../../support/clouds/ibm-iam.ts';
import { answersFor, proxyHere } from '../../support/clouds/provider-trial.ts';

test('only a question has choices, so no name gives away the sign-in', async () => {
  await proxyHere(iam);
  const list = (variable: string) =>
    listChoices(variable, answersFor('ibmcloud', { IBMCLOUD_API_KEY: API_KEY }), new AbortController().signal);
  expect(await list('IBMACCOUNT_ID')).toMatchObject([{ value: ACCOUNT_ID }]);
  expect(await list('constructor')).toEqual([]);
});
