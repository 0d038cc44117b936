// How the controller signs in once a move has installed it in a cluster, where Slipway renews nothing.
import type { Answers } from '../../../../shared/common/answers.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import { base64 } from '../../../../shared/node/kube/objects.ts';
import { CONTROL_PLANE_PROFILE } from './questions.ts';
import { type AccessKey, encodeCredentials } from './sign-in.ts';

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

/** `key` is absent for a profile that has to fetch its credentials. */
export function movedSignIn(
  answers: Answers,
  key: AccessKey | undefined,
  toSelf: boolean,
): { variables: Record<string, string>; nodeSelector?: Record<string, string> } {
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
}
