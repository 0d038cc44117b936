// Giving a cluster other credentials. They reach its add-ons at once, and its provider at the next run.
import type { SecretStorage } from '../../../../shared/common/answers.ts';
import { InputError, refuseProblems } from '../../../../shared/common/errors.ts';
import type { Question } from '../../../../shared/common/platforms.ts';
import { requireSameAccount, testConnection } from '../../answers/account.ts';
import { withoutBlanks } from '../../answers/problems.ts';
import { questionsFor } from '../../answers/questions.ts';
import { withoutSecrets } from '../../answers/secrets.ts';
import { limitSignal } from '../../runs/endings.ts';
import type { PlanOptions } from '../../runs/plan.ts';
import { renewAddonCredentials } from '../addons/credentials.ts';
import { existing, lockFor } from '../plan.ts';
import { keepCredentials } from '../secrets/etcd-key.ts';
import { removeOpenedFiles, withCopies } from '../secrets/inputs.ts';
import { ClusterSession } from '../session/session.ts';

const TEST_LIMIT_MS = 60_000;

/** How to sign in, and the template's own secrets. */
export async function credentialQuestions(name: string): Promise<Question[]> {
  const store = await existing(name);
  const questions = await questionsFor(await withCopies(store.inputs, (await store.record()).answers));
  return questions.filter(({ section, secret }) => section === 'account' || secret);
}

/** Only credentials that the cloud accepts, for the same account, are kept. An empty answer takes the old one away. */
export async function replaceCredentials(
  name: string,
  variables: Record<string, string>,
  { storage, ask }: Pick<PlanOptions, 'ask'> & { storage?: SecretStorage } = {},
): Promise<{ identity: string; addons: string[]; notes: string[] }> {
  const store = await existing(name);
  await using stack = new AsyncDisposableStack();
  stack.use(await lockFor(store, 'credentials'));
  stack.defer(() => removeOpenedFiles(store));
  const record = await store.record();
  const session = await ClusterSession.open(store, record, { secrets: variables, ask }, 'account');
  const allowed = (await credentialQuestions(name)).map(({ variable }) => variable);
  const foreign = Object.keys(variables).filter((variable) => !allowed.includes(variable));
  refuseProblems(
    foreign.map((variable) => ({
      field: `variables.${variable}`,
      message: `That is not one of its credentials, which are: ${allowed.join(', ')}.`,
    })),
  );

  const answers = withoutBlanks({ ...session.answers, variables: { ...session.answers.variables, ...variables } });
  const signal = limitSignal(TEST_LIMIT_MS, 'the cloud to accept the credentials');
  const result = await testConnection(answers, signal);
  if (result.status !== 'connected') {
    throw new InputError(
      'certificate-untrusted',
      `The server's certificate is not the one that was approved. Its thumbprint is ${result.value}.`,
      {
        remedy: `If that is its new certificate, add --set ${result.variable}=${result.value}. Nothing was changed.`,
      },
    );
  }
  await requireSameAccount(answers, { folder: store.folder, purpose: 'build' }, signal);

  const secrets = storage ?? record.secrets ?? 'file';
  await keepCredentials(store, answers, secrets, { key: await session.etcdKey(), passphrase: session.passphrase });
  // The record keeps the user's own paths, which also hold in another home.
  const kept = Object.entries((await withoutSecrets(answers)).variables).map(
    ([variable, value]) =>
      [variable, variable in variables ? value : (record.answers.variables[variable] ?? value)] as const,
  );
  await store.update({ secrets, answers: { ...record.answers, variables: Object.fromEntries(kept) } });
  const isChanged = Object.keys(variables).length > 0;
  return { ...result, ...(isChanged ? await renewAddonCredentials(store, answers) : { addons: [], notes: [] }) };
}
