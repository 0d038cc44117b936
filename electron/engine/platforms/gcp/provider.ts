import { base64 } from '../../../../shared/node/kube/objects.ts';
import { managerController } from '../../system/manager-controller.ts';
import type { Provider } from '../platform.ts';
import { NO_METADATA_HOST } from '../cloud/no-metadata.ts';
import { readKey } from './key.ts';
import { plan, template } from './template.ts';

const KEY_FILE = 'credentials.json';

export const provider: Provider = {
  async controllers({ answers }) {
    const key = answers && JSON.stringify((await readKey(answers.variables)).fields);
    return [
      {
        ...managerController('gcp', ['--feature-gates=GKE=true,MachinePool=true']),
        // Named even when there is no key, since the SDK would otherwise look for one elsewhere.
        env: { GOOGLE_APPLICATION_CREDENTIALS: `{{certDir}}/${KEY_FILE}`, GCE_METADATA_HOST: NO_METADATA_HOST },
        ...(key && { files: () => Promise.resolve({ [KEY_FILE]: key }) }),
      },
    ];
  },
  // The key is the controller's own, as in upstream's installation, so any template works without naming it.
  credentials: () => Promise.resolve([]),
  template,
  plan,
  derivedNames: ['GCP_PROJECT', 'GCP_B64ENCODED_CREDENTIALS'],
  async derivedVariables({ variables }) {
    const { fields, project } = await readKey(variables);
    return { GCP_PROJECT: project, GCP_B64ENCODED_CREDENTIALS: base64(JSON.stringify(fields)) };
  },
};
