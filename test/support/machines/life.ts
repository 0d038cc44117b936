import { afterEach, beforeEach } from 'vitest';

/** For tests that each go on from the one before. The first failure prints the logs, and the rest then fail at once. */
export function endLifeAtFailure(cluster: () => { explain: () => Promise<void> }) {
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
