// `app exec` and `app run` as a shell uses them, in each place where a command can run.
import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { FAULTY_CHARM, writeCharm } from '../../support/models/charms.ts';
import { TestModel } from '../../support/models/model.ts';

const PATIENTLY = { timeout: 60_000, interval: 300 };
const model = new TestModel();
const BYTES = randomBytes(12 << 20);

/** With `busy`, each unit's hook calls for another on its peer, for ever. */
const SIDECAR = {
  'metadata.yaml': 'name: db\npeers: {ring: {interface: ring}}\n',
  'config.yaml': 'options: {busy: {type: boolean, default: false}}\n',
  'actions.yaml': 'dump: {}\n',
  dispatch: `#!/bin/sh
case $JUJU_DISPATCH_PATH in
actions/dump) seq 1 200000 | gzip -1 ;;
hooks/config-changed | hooks/ring-relation-changed)
  [ "$(config-get busy)" = True ] || exit 0
  relation-set -r "$(relation-ids ring)" n="$(cat /proc/sys/kernel/random/uuid)"
  [ "$(is-leader)" = False ] || relation-set -r "$(relation-ids ring)" --app n="$(cat /proc/sys/kernel/random/uuid)"
  echo >>/tmp/hooks; sleep 0.3 ;;
esac
`,
};

/** A bash script in which `app VERB …` is Slipway, and $BYTES names a file of random bytes. */
function script(text: string) {
  const slipway = model.home.launcher.map(shellWord).join(' ');
  const app = `app() { ${slipway} app "$1" -m ${model.name} --cluster demo "\${@:2}"; }`;
  const bytes = `BYTES=${shellWord(model.home.file('bytes'))}`;
  return model.home.spawn(['bash', '-c', `set -o pipefail; ${bytes}; ${app}; ${text}`]);
}

beforeAll(async () => {
  await model.create();
  model.home.file('bytes', BYTES);
  await Promise.all([
    model.app('deploy', writeCharm(model.home.file('db'), SIDECAR)),
    model.app('deploy', writeCharm(model.home.file('faulty'), FAULTY_CHARM)),
  ]);
});
afterAll(() => model[Symbol.asyncDispose]());

describe.each([
  ['a sidecar pod', 'db/0', ['db-0', '-c', 'charm']],
  ["a podspec charm's workload", 'faulty/0', ['deployment/faulty', '-c', 'main']],
  ["a podspec charm's operator", 'faulty/0 --operator', ['faulty-operator-0']],
])('in %s', (_, unit, place) => {
  const inPod = (...command: string[]) => model.kubectl('exec', '-n', model.name, ...place, '--', ...command);
  const processes = () => inPod('ps', '-o', 'args');

  test('any bytes pass both ways to a slow reader, with hook commands, and a failure exits 1', async () => {
    const command = `sh -c 'is-leader >&2; cat /dev/stdin; exit 7'`;
    const { code, stdout, stderr } = await script(`app exec ${unit} -- ${command} <$BYTES | { sleep 2; sha256sum; }`)
      .done;
    expect(stdout).toBe(`${sha256(BYTES)}  -\n`);
    expect(stderr).toMatch(/^True$[^]*exited with code 7/m);
    expect(code).toBe(1);
  });

  test('a closed output ends the command, although endless input is not read', async () => {
    const { code, stdout } = await script(`app exec ${unit} -- yes again </dev/zero | head -n 1`).done;
    expect([code, stdout]).toEqual([141, 'again\n']);
    await expect.poll(processes, PATIENTLY).not.toMatch(/yes again|jujud (in-workload|connect)/);
  });

  test('a caller that is killed ends the command, which neither sees its input end nor commits', async () => {
    // Deaf to SIGTERM, so that it has time to act on an end of input if one comes.
    const command = `sh -c 'trap "" TERM; state-set restored=half; echo begun; cat; touch /tmp/restored'`;
    const caller = script(`sleep 600 | app exec ${unit} -- ${command}`);
    await expect.poll(() => caller.stdout, PATIENTLY).toBe('begun\n');
    await caller.signal('SIGKILL');
    // Its input stays open and silent too.
    const after = await script(`app exec ${unit} -- sh -c 'state-get; ls /tmp' < <(sleep 600 2>&-); kill 0`).done;
    expect(after.stdout).toMatch(/^{}\n/);
    expect(after.stdout).not.toContain('restored');
  });
});

test('the time limit ends a command whose output nobody takes', async () => {
  const caller = script('app exec db/0 --timeout 8s -- yes stuck | sleep 600');
  const processes = () => model.kubectl('exec', '-n', model.name, 'db-0', '-c', 'charm', '--', 'ps', '-o', 'args');
  await expect.poll(processes, PATIENTLY).toContain('yes stuck');
  await expect.poll(processes, PATIENTLY).not.toContain('yes stuck');
  await caller.signal('SIGKILL');
});

test('a lost connection and a full disk are failures', async () => {
  const killRelay = `kill -9 $(ps -o pid,args | awk '/jujud [c]onnect/ { print $1 }') && sleep 600`;
  const cut = await model.start('exec', 'db/0', '--', 'sh', '-c', killRelay).done;
  // Either end may be the first to say so.
  expect([cut.code, cut.result.error.message]).toEqual([1, expect.stringMatching(/ended early|caller has gone/)]);
  for (const command of ['app exec db/0 -- echo some', 'app config db']) {
    const { code, stderr } = await script(`${command} >/dev/full`).done;
    expect([code, stderr]).toEqual([1, expect.stringContaining('ENOSPC')]);
  }
});

test('--json has long text whole, other bytes in base64, and refuses more than it can hold', async () => {
  const result = await model.app('exec', 'db/0', '--', 'sh', '-c', `seq 1 100000; printf 'a\\377' >&2`);
  expect(result.stdout === Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`).join('')).toBe(true);
  expect([result.stdoutBase64, result.stderrBase64, result.exitCode]).toEqual([undefined, btoa('a\xff'), 0]);
  const endless = await model.start('exec', 'db/0', '--', 'yes', 'x'.repeat(1000)).done;
  expect([endless.code, endless.result.error.code]).toEqual([1, 'output-too-large']);
});

test("an action's output is whole", async () => {
  expect(await script('app run db/0 dump | gunzip | cmp - <(seq 1 200000)').done).toMatchObject({ code: 0 });
});

test('on a unit whose hooks never end, commands and hooks take turns', async () => {
  const busy = model.start('config', 'db', 'busy=true');
  const count = async () =>
    Number((await model.app('exec', 'db/0', '--', 'sh', '-c', 'cat /tmp/hooks | wc -l')).stdout);
  await expect.poll(count, PATIENTLY).toBeGreaterThan(2);
  expect(new Set(await Promise.all([count(), count(), count()])).size).toBe(3);
  await busy.signal('SIGINT');
  await model.app('config', 'db', 'busy=false');
});

test('an agent that cannot stream gives short text, and refuses the rest', async () => {
  const older = `#!/bin/sh\n[ $1 != connect ] || exit 2\nexec /charm/bin/jujud "$@"`;
  const replace = 'rm $0; echo "$1" >$0; chmod +x $0';
  await model.app('exec', 'db/0', '--', 'sh', '-c', replace, '/var/lib/juju/tools/jujud', older);
  expect(await script('app exec db/0 -- echo short </dev/null').done).toMatchObject({ code: 0, stdout: 'short\n' });
  const refused = ['app exec db/0 -- cat <$BYTES', 'app exec db/0 -- seq 1 100000', "app exec db/0 -- printf '\\377'"];
  for (const { code, stderr } of await Promise.all(refused.map((line) => script(line).done)))
    expect([code, stderr]).toEqual([1, expect.stringContaining('slipway operator upgrade db')]);
});
