// One manager serves IBM Cloud VPC and Power Virtual Server.
import type { Answers } from '../../../../shared/common/answers.ts';
import { base64 } from '../../../../shared/node/kube/objects.ts';
import { managerController } from '../../system/manager-controller.ts';
import type { Provider } from '../platform.ts';
import { IAM } from './iam.ts';

const KEY_FILE = 'ibm-credentials.env';

export function base64Key({ variables }: Answers): string {
  return base64(variables.IBMCLOUD_API_KEY ?? '');
}

export const ibmManager: Omit<Provider, 'template' | 'addons' | 'plan'> = {
  controllers({ answers }) {
    const key = answers?.variables.IBMCLOUD_API_KEY;
    const settings = `IBMCLOUD_AUTH_TYPE=iam\nIBMCLOUD_AUTH_URL=${IAM}\nIBMCLOUD_APIKEY=${key ?? ''}\n`;
    return Promise.resolve([
      {
        ...managerController('ibmcloud', ['--provider-id-fmt=v2']),
        env: { IBM_CREDENTIALS_FILE: `{{certDir}}/${KEY_FILE}` },
        // Written even with no key: left to guess the type, the SDK would try a compute resource's identity.
        files: () => Promise.resolve({ [KEY_FILE]: settings }),
      },
    ]);
  },
  // It has one key for the whole process, and no identity object.
  credentials: () => Promise.resolve([]),
  derivedNames: ['BASE64_API_KEY'],
  derivedVariables: (answers) => Promise.resolve({ BASE64_API_KEY: base64Key(answers) }),
};
