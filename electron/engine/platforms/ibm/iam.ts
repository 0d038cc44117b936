// The account side that IBM Cloud VPC and Power Virtual Server share.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { decodeJwt } from 'jose/jwt/decode';
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type CheckResult, type Finding } from '../../../../shared/common/checks.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import type { Choice, FoundAccount } from '../../../../shared/common/platforms.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';
import type { Account } from '../account.ts';
import { checked } from '../cloud/findings.ts';
import { requestToken } from '../cloud/token-api.ts';
import { keysIn } from './account-questions.ts';

export const IAM = 'https://iam.cloud.ibm.com';
const MAX_FILE_BYTES = 64 * 1024;
const Claims = z.object({ sub: z.string(), account: z.object({ bss: z.string() }) });

export interface Session {
  token: string;
  user: string;
  accountId: string;
}

async function signIn({ variables }: Answers, signal: AbortSignal): Promise<Session> {
  const token = await requestToken(
    `${IAM}/identity/token`,
    { grant_type: 'urn:ibm:params:oauth:grant-type:apikey', apikey: variables.IBMCLOUD_API_KEY ?? '' },
    { remedy: 'Check the key under Manage, Access (IAM), API keys, or create a new one.', signal },
  );
  try {
    const { sub, account } = Claims.parse(decodeJwt(token));
    return { token, user: sub, accountId: account.bss };
  } catch {
    throw new SlipwayError('cloud-unreadable', 'IBM Cloud gave a token that names no account.', {
      remedy: 'Use the API key of a user or a service ID.',
    });
  }
}

/** From an SDK's ibm-credentials.env, or the JSON that the console and `ibmcloud iam api-key-create` save. */
async function keyInFile(path: string): Promise<string | undefined> {
  const text = await readUserText(path, 'a key file', MAX_FILE_BYTES).catch(() => '');
  return (/^\s*IBMCLOUD_API_?KEY=[ \t]*(\S+)/m.exec(text) ?? /"apikey"\s*:\s*"([^"\\\s]+)"/i.exec(text))?.[1];
}

async function find(env: NodeJS.ProcessEnv): Promise<FoundAccount[]> {
  const home = env.HOME ?? homedir();
  const places = keysIn(env).map(([variable, key]) => ({
    label: `The API key in ${variable}`,
    source: 'the environment',
    key,
  }));
  for (const path of [
    env.IBM_CREDENTIALS_FILE,
    join(home, 'ibm-credentials.env'),
    join(home, '.bluemix/apikey.json'),
  ]) {
    const key = path && (await keyInFile(path));
    if (key) places.push({ label: 'A saved API key', source: path, key });
  }
  return places
    .filter(({ key }, index) => places.findIndex((one) => one.key === key) === index)
    .map(({ key, ...place }) => ({ ...place, variables: { IBMCLOUD_API_KEY: key } }));
}

function accountCheck({ accountId }: Session, { variables }: Answers): CheckResult[] {
  if (!variables.IBMACCOUNT_ID || variables.IBMACCOUNT_ID === accountId) return [];
  const detail = `The API key belongs to the account ${accountId}, not ${variables.IBMACCOUNT_ID}.`;
  const fix = `Set IBMACCOUNT_ID to ${accountId}, or use the other account’s key.`;
  return [{ id: 'account-id', title: 'Account ID', ...block('IBMACCOUNT_ID', detail, fix) }];
}

export type Lister = (session: Session, answers: Answers, signal: AbortSignal) => Promise<Choice[]>;

export type NameCheck = (
  session: Session,
  answers: Answers,
  objects: Manifest[],
  signal: AbortSignal,
) => Promise<Finding>;

export type Check = (session: Session, answers: Answers, signal: AbortSignal) => Promise<Finding | undefined>;

export interface IbmService {
  listers: Record<string, Lister>;
  checkName: NameCheck;
  checkImage: Check;
  /** The default template's other checks, by their ids. */
  checks: Record<string, { title: string; check: Check }>;
}

export function ibmAccount({ listers, checkName, checkImage, checks }: IbmService): Account {
  return {
    find,
    async test(answers, signal) {
      const { user, accountId } = await signIn(answers, signal);
      return { status: 'connected', identity: `${user} in the account ${accountId}` };
    },
    async owner(answers, signal) {
      const { user, accountId } = await signIn(answers, signal);
      return { noun: 'IBM Cloud account', id: accountId, holder: `${user} in the account ${accountId}` };
    },
    async list(variable, answers, signal) {
      const session = await signIn(answers, signal);
      if (variable === 'IBMACCOUNT_ID')
        return [{ value: session.accountId, label: session.accountId, detail: session.user }];
      return (await listers[variable]?.(session, answers, signal)) ?? [];
    },
    async checks(answers, signal) {
      const session = await signIn(answers, signal);
      const mismatch = accountCheck(session, answers);
      if (mismatch.length > 0 || answers.template) return mismatch;
      const results = Object.entries({ image: { title: 'Image', check: checkImage }, ...checks }).map(
        ([id, { title, check }]) => checked(id, title, () => check(session, answers, signal)),
      );
      return (await Promise.all(results)).flat();
    },
    checkImage: async (answers, signal) => checkImage(await signIn(answers, signal), answers, signal),
    checkName: async (answers, objects, signal) => checkName(await signIn(answers, signal), answers, objects, signal),
  };
}
