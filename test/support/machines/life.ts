import { afterEach, beforeEach } from 'vitest';
import type { SshCluster } from './ssh-cluster.ts';

/** For tests that each go on from the one before. The first failure prints the logs, and the rest then fail at once. */
export function endLifeAtFailure(cluster: () => SshCluster) {
  let failed: string | undefined;
  beforeEach(() => {
    if (failed) throw new Error(`It cannot go on from "${failed}".`);
  });
  afterEach(async ({ task }) => {
    if (failed || task.result?.state !== 'fail') return;
    failed = task.name;
    await cluster().explain();
  });
}
