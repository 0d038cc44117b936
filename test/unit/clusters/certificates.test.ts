import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TestHome } from '../../support/home.ts';
import { recordCluster } from '../../support/recorded-cluster.ts';

const DAY_MS = 86_400_000;
const inDays = (days: number) => Date.now() + days * DAY_MS;

async function statusOf(fields: object, kubeconfig?: string) {
  await using home = new TestHome();
  const { folder } = await recordCluster(home.path, 'demo', { platform: 'aws' }, fields);
  if (kubeconfig) writeFileSync(join(folder, 'kubeconfig'), kubeconfig);
  const [{ cluster }, { stdout }] = await Promise.all([
    home.ok('cluster', 'status', 'demo'),
    home.run('cluster', 'status', 'demo'),
  ]);
  return { ...cluster.certificates, stdout };
}

test('the status gives the date, and warns only in the last 90 days', async () => {
  const far = inDays(91);
  const valid = await statusOf({ certificatesExpireAt: far });
  expect(valid).toMatchObject({ state: 'valid', expiresAt: far });
  expect(valid.stdout).toContain(`expire on ${new Date(far).toISOString().slice(0, 10)}`);
  expect(valid.stdout).not.toContain('renew-certificates');

  const near = await statusOf({ certificatesExpireAt: inDays(90) }, 'client-certificate-data: bm90IG9uZQ==');
  expect(near.state).toBe('expiring');
  expect(near.stdout).toMatch(/In 90 days the control plane stops working.*renew-certificates demo/);
});

test('a record without the date is judged by its age', async () => {
  const old = await statusOf({ createdAt: inDays(-400) });
  expect(old).toMatchObject({ state: 'expired', isEstimate: true });
  expect(old.stdout).toContain('may have expired on');
});
