import type { Answers } from '../../../../shared/common/answers.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import { base64 } from '../../../../shared/node/kube/objects.ts';
import type { Provider } from '../platform.ts';
import { addons } from './addons.ts';
import { CONTROL_PLANE_PROFILE } from './questions.ts';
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

/** With a credentials file that is one empty line, the controller uses the role of the instance that it runs on. */
const INSTANCE_ROLE = {
  variables: { AWS_B64ENCODED_CREDENTIALS: base64('\n') },
  nodeSelector: { 'node-role.kubernetes.io/control-plane': '' },
};

/** Only the standard role is known to have the controllers' policy, and another endpoint may not honour it. */
function hasControllerRole({ template, variables }: Answers): boolean {
  return (
    !template && !variables.AWS_ENDPOINT_URL && variables.AWS_CONTROL_PLANE_INSTANCE_PROFILE === CONTROL_PLANE_PROFILE
  );
}

/** How the controller signs in once a move has installed it in a cluster, where Slipway renews nothing. */
const movedSignIn: Provider['movedSignIn'] = async (answers, toSelf) => {
  const key = await keyOf(answers);
  if (toSelf && hasControllerRole(answers)) return INSTANCE_ROLE;
  if (key && !key.sessionToken && !key.accessKeyId.startsWith('ASIA'))
    return { variables: { AWS_B64ENCODED_CREDENTIALS: encodeCredentials(key, answers.variables.AWS_REGION) } };
  throw new InputError(
    'move-refused',
    'The AWS credentials of this cluster are temporary, so its new manager would stop working when they expire.',
    {
      remedy: `Give it a long-term access key with \`slipway cluster credentials ${answers.name}\`, or install the provider there with \`clusterctl init\`. Then move it again.`,
    },
  );
};

export const provider: Provider = {
  controllers: async (setting) => [(await import('./controller.ts')).awsController(setting)],
  // The controller signs in as itself, as upstream's templates expect, so no key is kept in etcd.
  credentials: () => Promise.resolve([]),
  template,
  addons,
  plan,
  derivedNames: ['AWS_B64ENCODED_CREDENTIALS'],
  derivedVariables,
  keptOnUpgrade: ['rootVolume', 'instanceMetadataOptions'],
  movedSignIn,
  portable,
};
