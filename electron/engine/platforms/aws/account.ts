// EC2's and IAM's clients are large, so only the calls that need them load them.
import type { Answers } from '../../../../shared/common/answers.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import type { Account } from '../account.ts';
import { findAccounts } from './profiles.ts';
import { awsError } from './errors.ts';
import { identityOf, openSession, ownerOf, type Session } from './session.ts';

async function signedIn<Result>(
  answers: Answers,
  signal: AbortSignal,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(await openSession(answers, signal));
  } catch (error) {
    throw error === signal.reason ? error : awsError(error);
  }
}

export const account: Account = {
  find: findAccounts,
  test: (answers, signal) =>
    signedIn(answers, signal, async (session) => ({ status: 'connected', identity: (await identityOf(session)).arn })),
  owner: (answers, signal) => signedIn(answers, signal, ownerOf),
  list: (variable, answers, signal) =>
    signedIn(answers, signal, async (session) =>
      (await import('./choices.ts')).listChoices(variable, answers, session),
    ),
  checks: (answers, signal) =>
    signedIn(answers, signal, async (session) => (await import('./checks.ts')).runChecks(session, answers)),
  checkName: (answers, objects, signal) =>
    signedIn(answers, signal, async (session) =>
      (await import('./name-check.ts')).checkName(session, answers, objects),
    ),
  async site(answers, signal) {
    const { AWS_VPC_ID: vpc } = answers.variables;
    if (!vpc || answers.template) return [];
    return signedIn(answers, signal, async (session) =>
      (await import('./network-checks.ts')).rangesOfVpc(session, vpc),
    );
  },
  zones: (answers, { machineType = '' }, signal) =>
    signedIn(answers, signal, async (session) => (await import('./zones.ts')).zonesFor(session, answers, machineType)),
  imageVersions: (answers, signal) =>
    signedIn(answers, signal, async (session) => (await import('./machine-checks.ts')).imageVersions(session, answers)),
  async repair(checkId, answers, signal) {
    if (checkId !== 'aws-iam') {
      throw new InputError('no-repair', `The check "${checkId}" has no repair.`, { remedy: 'Only aws-iam has one.' });
    }
    const { createInstanceProfiles } = await import('./iam.ts');
    await signedIn(answers, signal, (session) => createInstanceProfiles(session, answers));
  },
};
