import type { Answers } from '../../../../shared/common/answers.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import { base64 } from '../../../../shared/node/kube/objects.ts';
import { managerController } from '../../system/manager-controller.ts';
import { NO_METADATA_HOST } from '../cloud/no-metadata.ts';
import type { Provider } from '../platform.ts';
import { addons } from './addons.ts';
import { isPersonal, projectOf, readCredentials } from './credentials.ts';
import { signIn } from './session.ts';
import { plan, template } from './template.ts';

const KEY_FILE = 'credentials.json';

/** A template or a move would put the credentials into a cluster, so a person's login is left out. */
async function derivedVariables({ variables }: Answers): Promise<Record<string, string>> {
  const credentials = await readCredentials(variables);
  return {
    GCP_PROJECT: projectOf(credentials, variables),
    ...(!isPersonal(credentials) && { GCP_B64ENCODED_CREDENTIALS: base64(JSON.stringify(credentials.file)) }),
  };
}

export const provider: Provider = {
  async controllers({ answers }) {
    const key = answers && JSON.stringify((await readCredentials(answers.variables)).file);
    return [
      {
        ...managerController('gcp', ['--feature-gates=GKE=true,MachinePool=true']),
        // Named even when there is no key, since the SDK would otherwise look for one elsewhere.
        env: { GOOGLE_APPLICATION_CREDENTIALS: `{{certDir}}/${KEY_FILE}`, GCE_METADATA_HOST: NO_METADATA_HOST },
        ...(key && { files: () => Promise.resolve({ [KEY_FILE]: key }) }),
      },
    ];
  },
  // The credentials are the controller's own, as in upstream's installation, so any template works without naming them.
  credentials: () => Promise.resolve([]),
  template,
  addons,
  plan,
  derivedNames: ['GCP_PROJECT', 'GCP_B64ENCODED_CREDENTIALS'],
  derivedVariables,
  keptOnUpgrade: ['serviceAccounts'],
  // With a login that has expired, the controller would try again until the run's time limit.
  async refresh(_kube, answers, signal) {
    if (isPersonal(await readCredentials(answers.variables))) await signIn(answers, signal);
  },
  async movedSignIn(answers) {
    const variables = await derivedVariables(answers);
    if (variables.GCP_B64ENCODED_CREDENTIALS) return { variables };
    throw new InputError(
      'move-refused',
      'This cluster signs in with a person’s gcloud login. A move would copy it into a cluster, where it would give away all their rights until it expired.',
      {
        remedy: `Give it a service account’s key with \`slipway cluster credentials ${answers.name} --set GCP_KEY_FORM=file --set GOOGLE_APPLICATION_CREDENTIALS=FILE\`, or install the provider there with \`clusterctl init\`. Then move it again.`,
      },
    );
  },
};
