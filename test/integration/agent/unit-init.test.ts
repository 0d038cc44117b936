import { chmodSync, existsSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HOOK_COMMANDS } from '../../../shared/common/models/agent-image.ts';
import { Started } from '../../support/command.ts';
import { linkJujud } from '../../support/models/jujud.ts';
import { temporaryFolder, writeFiles } from '../../unit/components/fixtures.ts';

async function newPod() {
  const [data, sent] = [temporaryFolder(), temporaryFolder()];
  const tools = await linkJujud(data);
  writeFiles(sent, { 'charm/dispatch': '#!/bin/sh\n', 'charm/src/charm.py': 'code', ca: 'pem', client: 'token' });
  symlinkSync('dispatch', join(sent, 'charm/install'));
  chmodSync(join(sent, 'client'), 0o600);
  const init = (...args: string[]) => {
    const started = new Started([join(tools, 'jujud'), 'caas-unit-init', ...args], { JUJU_DATA_DIR: data });
    onTestFinished(async () => void (await started.signal('SIGKILL')));
    return started.done;
  };
  const files = [`--charm-dir=${sent}/charm`, `--operator-file=${sent}/client`, `--operator-ca-cert-file=${sent}/ca`];
  return { data, sent, tools, init, files };
}

test("--send hands the work to --wait, even one that starts later, and the unit's files are laid out afresh", async () => {
  const { data, sent, tools, init, files } = await newPod();
  const agent = join(data, 'agents/unit-web-0');
  writeFiles(agent, { stale: '' });
  const [sender, waiter] = await Promise.all([
    init('--unit', 'unit-web-0', '--send', ...files, '--discard', sent),
    init('--debug', '--wait'),
  ]);
  expect([sender.code, waiter.code]).toEqual([0, 0]);
  expect(sender.stderr).toContain(`copied ${agent}/charm`);

  expect(readdirSync(agent).sort()).toEqual(['ca.crt', 'charm', 'operator-client.yaml']);
  expect(readFileSync(join(agent, 'charm/src/charm.py'), 'utf8')).toBe('code');
  expect(readlinkSync(join(agent, 'charm/install'))).toBe('dispatch');
  const modeOf = (path: string) => statSync(join(agent, path)).mode & 0o777;
  expect([modeOf('.'), modeOf('operator-client.yaml'), modeOf('charm/dispatch') & 0o700]).toEqual([
    0o775, 0o600, 0o700,
  ]);
  expect(readdirSync(join(tools, 'unit-web-0')).sort()).toEqual([...HOOK_COMMANDS, 'jujud'].sort());
  expect(readlinkSync(join(tools, 'unit-web-0/is-leader'))).toBe(join(tools, 'jujud'));
  expect(existsSync(sent)).toBe(false);
});

test('when the work fails, both sides fail and say why', async () => {
  const { init } = await newPod();
  const failure = { code: 1, stderr: expect.stringContaining('/no/charm: no such file') };
  expect(
    await Promise.all([init('--wait'), init('--send', '--unit=unit-web-0', '--charm-dir=/no/charm')]),
  ).toMatchObject([failure, failure]);
});

test('with neither flag the work is done directly, and hook commands go to jujuc where there is one', async () => {
  const { tools, init } = await newPod();
  writeFiles(tools, { jujuc: '' });
  expect((await init('--unit=unit-web-1')).code).toBe(0);
  expect(readlinkSync(join(tools, 'unit-web-1/juju-log'))).toBe(join(tools, 'jujuc'));
});

test.each([
  [['--wait', '--send'], 'cannot be used together'],
  [['--unit=web/0'], 'not a unit tag'],
  [['--unit=unit-../../a-0'], 'not a unit tag'],
  [[], 'not a unit tag'],
])('%j is refused with nothing changed', async (args, why) => {
  const { data, init } = await newPod();
  const { code, stderr } = await init(...args);
  expect(code).not.toBe(0);
  expect(stderr).toContain(why);
  expect(readdirSync(data, { recursive: true })).toEqual(['tools', 'tools/jujud']);
});
