import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keepWebhooksOnLoopback } from '../../../electron/engine/components/recipes/manager.ts';
import { temporaryFolder, writeFiles } from './fixtures.ts';

const SERVER = 'sigs.k8s.io/controller-runtime/pkg/webhook/server.go';

test('the webhook host defaults to loopback', async () => {
  const vendor = temporaryFolder();
  writeFiles(vendor, { [SERVER]: 'func (o *Options) setDefaults() {\n\to.Port = DefaultPort\n}\n' });
  await keepWebhooksOnLoopback(vendor);
  expect(readFileSync(join(vendor, SERVER), 'utf8')).toMatch(
    /setDefaults\(\) {\s+if o.Host == "" {\s+o.Host = "127.0.0.1"\s+}\s+o.Port/,
  );
});

test.each([
  ['renamed the function', { [SERVER]: 'func (o *Options) applyDefaults() {\n}\n' }],
  ['moved the file', {}],
])('the build fails when upstream has %s', async (_, files) => {
  const vendor = temporaryFolder();
  writeFiles(vendor, files);
  await expect(keepWebhooksOnLoopback(vendor)).rejects.toMatchObject({ code: 'edit-failed' });
});
