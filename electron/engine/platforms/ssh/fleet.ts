import type { Answers } from '../../../../shared/common/answers.ts';
import type { Fleet } from '../platform.ts';
import { sshChecks } from './checks.ts';
import { ABANDON_UNREACHABLE, DESTROY_STORAGE } from './crds.ts';
import { cleanHost } from './host/clean.ts';
import { SshHost } from './host/ssh-host.ts';

export const fleet: Fleet = {
  destroyStorage: DESTROY_STORAGE,
  abandonUnreachable: ABANDON_UNREACHABLE,
  volumesFolder: '/var/lib/slipway/volumes',
  check: (answers, only, owner, signal) => sshChecks(answers, { only, owner, signal }),
  async clean({ variables }: Answers, address, { log, ...options }) {
    const host = new SshHost(address, { configFile: variables.SSH_CONFIG, log });
    try {
      await cleanHost(host, options);
    } finally {
      await host.close();
    }
  },
};
