import type { Answers } from '../../../shared/answers.ts';
import type { Provider } from '../cloud/cloud.ts';
import { awsPlan } from './plan.ts';
import { type AccessKey, encodeCredentials, signInOf } from './sign-in.ts';
import { awsTemplate } from './template.ts';

/** Nothing for a profile whose credentials must be renewed, since a copy would soon stop working. */
async function lastingKey({ variables }: Answers): Promise<AccessKey | undefined> {
  const signIn = signInOf(variables);
  if ('key' in signIn) return signIn.key;
  const { keyIn, readProfiles } = await import('./profiles.ts');
  return keyIn((await readProfiles()).get(signIn.profile) ?? {});
}

export const provider: Provider = {
  controllers: async (setting) => [(await import('./controller.ts')).awsController(setting)],
  // The controller signs in as itself, as upstream's templates expect, so no key is kept in etcd.
  credentials: () => Promise.resolve([]),
  template: awsTemplate,
  plan: awsPlan,
  derivedNames: ['AWS_B64ENCODED_CREDENTIALS'],
  async derivedVariables(answers): Promise<Record<string, string>> {
    const key = await lastingKey(answers);
    return key ? { AWS_B64ENCODED_CREDENTIALS: encodeCredentials(key, answers.variables.AWS_REGION) } : {};
  },
};
