import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { plan } from '../../../electron/engine/operations.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { compose } from '../../../electron/engine/runs/compose.ts';
import { startRun } from '../../../electron/engine/runs/plan.ts';
import { CHECKOUT, TestHome } from '../../support/home.ts';

test('a create, a model add and a deploy compose into one run', async () => {
  await using home = new TestHome();
  for (const name of ['SLIPWAY_CACHE', 'SLIPWAY_HOME', 'SLIPWAY_KEYCHAIN']) vi.stubEnv(name, home.env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
  const ref = { target: { cluster: 'demo' }, model: 'shop' };
  const charm = join(CHECKOUT, 'assets/charms/hello');

  const before = readdirSync(home.folder, { recursive: true });
  const create = await plan({
    operation: 'create',
    answers: { ...platformNamed('local').info.defaults, name: 'demo' },
  });
  expect([readdirSync(home.folder, { recursive: true }), home.processes()]).toEqual([before, []]);

  const work = compose([
    ['cluster', create],
    ['model', (held) => plan({ operation: 'add-model', ref }, { held })],
    ['app', (held) => plan({ operation: 'deploy', ref, charm }, { held })],
  ]);
  const { failure, steps, result } = await (await startRun({ ...create, ...work })).finished;
  expect(failure).toBeUndefined();
  expect(steps.filter(({ status }) => status === 'done').map(({ id }) => id)).toEqual(
    expect.arrayContaining(['cluster/finish', 'model/plan', 'model/operator', 'app/plan', 'app/settle']),
  );
  expect(result).toMatchObject({ model: { name: 'shop' }, app: { units: [{ name: 'hello/0', status: 'active' }] } });
  expect((await home.ok('cluster', 'list')).clusters).toMatchObject([{ name: 'demo', state: 'running' }]);
});
