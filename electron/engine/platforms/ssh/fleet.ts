import type { Answers } from '../../../../shared/common/answers.ts';
import type { Fleet } from '../platform.ts';
import { sshChecks } from './checks.ts';
import { ABANDON_UNREACHABLE, DESTROY_STORAGE } from './crds.ts';
import { cleanHost } from './host/clean.ts';
import { approveHostKey } from './host/host-keys.ts';
import { VOLUMES_FOLDER } from './host/record.ts';
import { SshHost } from './host/ssh-host.ts';

export const fleet: Fleet = {
  destroyStorage: DESTROY_STORAGE,
  abandonUnreachable: ABANDON_UNREACHABLE,
  volumesFolder: VOLUMES_FOLDER,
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
