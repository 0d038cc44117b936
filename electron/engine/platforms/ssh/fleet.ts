import type { Answers } from '../../../../shared/common/answers.ts';
import type { Fleet } from '../platform.ts';
import { sshChecks } from './checks.ts';
import { ABANDON_UNREACHABLE, DESTROY_STORAGE } from './crds.ts';
import { cleanHost } from './host/clean.ts';
import { approveHostKey } from './host/host-keys.ts';
import { CLAIM_FOLDER, VOLUMES_FOLDER } from './host/record.ts';
import { SshHost } from './host/ssh-host.ts';
import { sharedEndpoint } from './questions.ts';

export const fleet: Fleet = {
  destroyStorage: DESTROY_STORAGE,
  abandonUnreachable: ABANDON_UNREACHABLE,
  volumesFolder: VOLUMES_FOLDER,
  cleanCommand: `sudo sh ${CLAIM_FOLDER}/clean`,
  whyOneControlPlane: (answers) =>
    sharedEndpoint(answers)
      ? undefined
      : {
          message:
            'Its nodes and certificates know the API server by its one control plane’s own address, which a second could not share.',
          remedy: 'For several control planes, create a cluster with VIRTUAL_IP or CONTROL_PLANE_ENDPOINT.',
        },
  check: sshChecks,
  approveKey: ({ variables }, { address, fingerprint }, signal) =>
    approveHostKey({ address, configFile: variables.SSH_CONFIG }, fingerprint, signal),
  async clean({ variables }: Answers, address, { log, ...options }) {
    const host = new SshHost(address, { configFile: variables.SSH_CONFIG, log });
    try {
      await cleanHost(host, options);
    } finally {
      await host.close();
    }
  },
};
