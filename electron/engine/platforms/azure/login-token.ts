// Tokens of the `az` login. Only `az` itself can open and renew its store, so it is asked, as Azure's own SDKs do.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as z from 'zod/mini';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { parseJson } from '../../../../shared/common/json.ts';
import { unlessAborted } from '../../../../shared/node/async/wait.ts';
import { findOnPath, findTool } from '../../../../shared/node/process/programs.ts';
import { environmentOf } from './environments.ts';

const LIMIT_S = 25;
/** `az` takes seconds to start, and the checks sign in many times at once. */
const SHARED_FOR_MS = 30_000;
const MAX_WORDS = 600;

const Printed = z.object({
  accessToken: z.string().check(z.regex(/^[!-~]+$/)),
  /** Since az 2.54. */
  expires_on: z.optional(z.number()),
  /** In local time. */
  expiresOn: z.coerce.date(),
});

export interface LoginToken {
  token: string;
  expires: Date;
}

const recent = new Map<string, Promise<LoginToken>>();

async function askCli(args: readonly string[], tenant: string | undefined): Promise<LoginToken> {
  const program = findOnPath('az') ?? findTool('az');
  if (!program) {
    throw new SlipwayError('tool-missing', 'This sign-in needs the Azure CLI, and az is not on the PATH.', {
      remedy: 'Install it and run `az login`, or sign in as a service principal.',
    });
  }
  const failure = (why: string): SlipwayError =>
    new SlipwayError('az-login', `Cannot use your az login: ${why}`, {
      remedy: `Run \`az login --tenant ${tenant}\`, and check that \`az account list\` shows the subscription.`,
    });
  const { stdout } = await promisify(execFile)(program, args, { timeout: LIMIT_S * 1000 }).catch(
    ({ killed, stderr = '' }: { killed?: boolean; stderr?: string }) => {
      const words = /^ERROR: (.+)/m.exec(stderr)?.[1] ?? stderr.trim().split('\n').at(-1);
      throw failure(killed ? `az did not answer within ${LIMIT_S} s.` : words?.slice(0, MAX_WORDS) || 'az failed.');
    },
  );
  const printed = Printed.safeParse(parseJson(stdout)).data;
  if (!printed) throw failure('az printed no token.');
  const { accessToken: token, expires_on: seconds, expiresOn } = printed;
  return { token, expires: seconds ? new Date(seconds * 1000) : expiresOn };
}

/** For Azure Resource Manager, as whoever `az` knows the cluster's subscription by. */
export function loginToken({ variables }: Answers, signal: AbortSignal): Promise<LoginToken> {
  const { AZURE_SUBSCRIPTION_ID: subscription, AZURE_TENANT_ID: tenant } = variables;
  const wanted = [`--subscription=${subscription}`, `--resource=${environmentOf(variables).audience}`];
  const key = wanted.join(' ');
  let asked = recent.get(key);
  if (!asked) {
    asked = askCli(['account', 'get-access-token', ...wanted, '--output=json'], tenant);
    recent.set(key, asked);
    const forget = (): void => void recent.delete(key);
    asked.then(() => setTimeout(forget, SHARED_FOR_MS).unref(), forget);
  }
  return unlessAborted(asked, signal);
}
