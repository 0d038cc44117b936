import type { Answers } from '../../../../shared/common/answers.ts';
import type { Provider } from '../platform.ts';
import { movedSignIn } from './moved-sign-in.ts';
import { type AccessKey, encodeCredentials, signInOf } from './sign-in.ts';
import { plan, template } from './template.ts';

/** Nothing for a profile whose credentials must be renewed, since a copy would soon stop working. */
async function profileKey(name: string): Promise<{ key: AccessKey; endpoint?: string } | undefined> {
  return (await import('./profiles.ts')).lastingKey(name);
}

async function keyOf({ variables }: Answers): Promise<AccessKey | undefined> {
  const signIn = signInOf(variables);
  return ('key' in signIn ? signIn : await profileKey(signIn.profile))?.key;
}

async function derivedVariables(answers: Answers): Promise<Record<string, string>> {
  const key = await keyOf(answers);
  return key ? { AWS_B64ENCODED_CREDENTIALS: encodeCredentials(key, answers.variables.AWS_REGION) } : {};
}

async function portable({ variables }: Answers): Promise<Record<string, string>> {
  const signIn = signInOf(variables);
  const found = 'profile' in signIn && (await profileKey(signIn.profile));
  if (!found) return {};
  return {
    AWS_SIGN_IN: 'keys',
    AWS_PROFILE: '',
    AWS_ACCESS_KEY_ID: found.key.accessKeyId,
    AWS_SECRET_ACCESS_KEY: found.key.secretAccessKey,
    AWS_ENDPOINT_URL: variables.AWS_ENDPOINT_URL ?? found.endpoint ?? '',
  };
}

export const provider: Provider = {
  controllers: async (setting) => [(await import('./controller.ts')).awsController(setting)],
  // The controller signs in as itself, as upstream's templates expect, so no key is kept in etcd.
  credentials: () => Promise.resolve([]),
  template,
  plan,
  derivedNames: ['AWS_B64ENCODED_CREDENTIALS'],
  derivedVariables,
  keptOnUpgrade: ['rootVolume', 'instanceMetadataOptions'],
  movedSignIn: async (answers, toSelf) => movedSignIn(answers, await keyOf(answers), toSelf),
  portable,
};
