import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { SYSTEM_CLOCK } from '../../../agent/engine/clock.ts';
import { operatorManifold } from '../../../agent/operator/manifold.ts';
import { operatorConfig } from '../../../agent/operator/engine.ts';
import type { WorkerConfig } from '../../../agent/operator/worker.ts';
import { operatorKeys } from '../../support/models/jujud.ts';
import { agentConf } from '../../support/models/workloads.ts';

const dataDir = mkdtempSync(join(tmpdir(), 'slipway-test-'));
afterAll(() => rmSync(dataDir, { recursive: true }));
const [keys, strangers] = await Promise.all([operatorKeys('web'), operatorKeys('other')]);
const INFO = { 'ca-cert': keys.caCert + strangers.caCert, cert: keys.identity.cert, 'private-key': keys.identity.key };
const ENV = { JUJU_OPERATOR_SERVICE_IP: '127.0.0.2', JUJU_OPERATOR_POD_IP: '127.0.0.3', JUJU_OPERATOR_NAMESPACE: 'ns' };

/** Goes through the start sequence, and returns what the worker would be given. */
async function start({ config = {}, info = JSON.stringify(INFO), env = {}, conf = {} }) {
  mkdirSync(join(dataDir, 'agents/application-web'), { recursive: true });
  writeFileSync(join(dataDir, 'agents/application-web/operator.yaml'), info);
  const agent = { conf: agentConf('web', 'm', conf), dataDir, env: { ...ENV, ...env } };
  const api = { home: { application: 'web' }, application: () => ({}), board: { setNotice() {} } };
  const outputs: Record<string, any> = { agent, 'api-caller': api, clock: SYSTEM_CLOCK };
  let given!: WorkerConfig;
  const manifold = operatorManifold({
    ...operatorConfig({ agent, logger: () => () => {}, profileDir: dataDir } as any),
    runWorker: async (workerConfig) => void (given = workerConfig),
    ...config,
  });
  await manifold.start({ get: (name) => outputs[name] }, new AbortController().signal);
  return given;
}

test('gaps in the configuration are named in order', async () => {
  const fields = `logger agentName apiCallerName clockName runWorker newClient newDownloader charmDirName profileDir
    machineLock retryStrategyName leadershipGuaranteeMs newExecClient`.split(/\s+/);
  for (const [index, field] of fields.entries()) {
    const config = Object.fromEntries(fields.slice(index).map((name) => [name, undefined]));
    await expect(start({ config })).rejects.toThrow(`without ${field} is not valid`);
  }
});

test('the worker gets a chain with the first authority, and a guarantee as long as the cache of ops', async () => {
  const { remote, leadershipGuaranteeMs } = await start({});
  expect(remote.identity.cert.replaceAll(/\s/g, '')).toBe((keys.identity.cert + keys.caCert).replaceAll(/\s/g, ''));
  expect(remote).toMatchObject({ serviceIp: '127.0.0.2', podIp: '127.0.0.3', namespace: 'ns' });
  expect(leadershipGuaranteeMs).toBeGreaterThanOrEqual(30_000);
});

test.each([
  [{ conf: { tag: 'unit-web-0' } }, "Expected an application's tag"],
  [{ info: 'private-key: "secret' }, /operator.yaml: it is not YAML\.$/],
  [{ info: 'cert: x' }, '"ca-cert" is missing'],
  [{ info: JSON.stringify({ ...INFO, 'ca-cert': 'junk' }) }, '"ca-cert" is not a PEM certificate'],
  [{ info: JSON.stringify({ ...INFO, 'private-key': strangers.identity.key }) }, 'are not a pair'],
  [{ env: { JUJU_OPERATOR_SERVICE_IP: '', JUJU_OPERATOR_POD_IP: '' } }, 'empty JUJU_OPERATOR_SERVICE_IP'],
  [{ env: { JUJU_OPERATOR_POD_IP: undefined } }, 'empty JUJU_OPERATOR_POD_IP'],
])('bad start %# is refused', async (change, message) => {
  await expect(start(change)).rejects.toThrow(message);
});
