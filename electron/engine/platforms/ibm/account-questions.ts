// What IBM Cloud VPC and Power Virtual Server both ask.
import { withoutEmpty } from '../../../../shared/common/maps.ts';
import type { WrittenQuestion } from '../../../../shared/common/platforms.ts';
import { matching, type Rule } from '../cloud/answer-rules.ts';

export const API_KEY_QUESTION: WrittenQuestion = {
  variable: 'IBMCLOUD_API_KEY',
  label: 'API key',
  help: 'Create one under Manage, Access (IAM), API keys. The cluster keeps using it, so prefer a service ID’s key to your own.',
  required: true,
  secret: true,
};

export const ACCOUNT_ID_QUESTION: WrittenQuestion = {
  variable: 'IBMACCOUNT_ID',
  label: 'Account',
  help: 'The ID of the account that the key belongs to.',
  kind: 'pick',
  required: true,
};

export const hexId = (what: string): Rule =>
  matching(/^[\da-f]{32}$/, `Give the ${what}’s ID, not its name: 32 digits and letters from a to f.`);

export const ACCOUNT_RULES: Record<string, Rule> = {
  IBMCLOUD_API_KEY: (value) => (/\s/.test(value) ? 'An API key has no spaces. Copy it again.' : undefined),
  IBMACCOUNT_ID: hexId('account'),
};

/** The key under each name that IBM's tools and upstream's templates give it, the likeliest first. */
export function keysIn(env: NodeJS.ProcessEnv): [variable: string, key: string][] {
  const { IBMCLOUD_API_KEY, IBMCLOUD_APIKEY, IC_API_KEY, BASE64_API_KEY = '' } = env;
  const decoded = Buffer.from(BASE64_API_KEY, 'base64').toString().trim();
  return Object.entries(withoutEmpty({ IBMCLOUD_API_KEY, IBMCLOUD_APIKEY, IC_API_KEY, BASE64_API_KEY: decoded }));
}

export function discover(_known: unknown, env: NodeJS.ProcessEnv): Promise<Record<string, string>> {
  return Promise.resolve(withoutEmpty({ IBMCLOUD_API_KEY: keysIn(env)[0]?.[1] }));
}
