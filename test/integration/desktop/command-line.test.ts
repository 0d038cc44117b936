import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { shellWord } from '../../../shared/common/shell.ts';
import { TestHome } from '../../support/home.ts';
import { type Replies, typeInto } from '../../support/terminal.ts';
import { recordCluster } from '../../support/recorded-cluster.ts';

const THEIRS = `# mine
clusters: [{name: demo, cluster: {server: 'https://127.0.0.1:2'}}]
contexts: [{name: 'arn:aws/prod', context: {cluster: demo}}]
`;

/** A user with a cluster, a kubeconfig of their own and `slipway` on PATH. */
async function workstation() {
  const home = new TestHome();
  await recordCluster(home.path, 'demo');
  mkdirSync(home.file('bin'));
  const launcher = `#!/bin/sh\nexec ${home.launcher.map(shellWord).join(' ')} "$@"\n`;
  writeFileSync(home.file('bin/slipway'), launcher, { mode: 0o755 });
  const PATH = `${home.file('bin')}:${home.env.PATH}`;
  Object.assign(home.env, { HOME: home.file(''), KUBECONFIG: home.file('config', THEIRS), PATH, TERM: 'xterm' });
  return home;
}

async function onTerminal(home: TestHome, command: string, replies: Replies) {
  return stripVTControlCharacters((await typeInto(command, replies, { env: home.env, cwd: home.file('') })).screen);
}

test('a time limit from the settings ends a run, which the history and a support bundle then hold', async () => {
  await using home = await workstation();
  expect((await home.run('settings', 'set', 'timeout', 'soon')).code).toBe(2);
  await home.ok('settings', 'set', 'timeout', '0.2s');
  await using silent = createServer((socket) => socket.resume().on('error', () => {}));
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  home.file('config', THEIRS.replace(':2', `:${(silent.address() as AddressInfo).port}`));
  const { result } = await home.run('--json', 'model', 'add', 'shop', '--context', 'arn:aws/prod');
  expect(result.error.message).toContain('Gave up after 0.2s');
  await home.ok('cluster', 'stop', 'demo', '--timeout', '2m');

  const { runs } = await home.ok('history');
  expect(runs).toMatchObject([{ operation: 'stop' }, { operation: 'add-model', status: 'failed' }]);
  expect((await home.run('history', runs[1].id.slice(-6))).stdout).toMatch(/error slipway: Gave up after/);

  writeFileSync(`${home.path}/settings.json`, '{');
  expect((await home.run('--json', 'cluster', 'stop', 'demo')).result.error.code).toBe('settings-damaged');
  home.env.SLIPWAY_CACHE = home.file('no components');
  const { files } = await home.ok('support-bundle', 'demo', '-o', home.file('bundle.zip'));
  expect(files).toContain('clusters/demo/slipway.log');
  await home.ok('settings', 'reset');
});

test('an upgrade keeps its time limit when the server never answers', async () => {
  await using home = await workstation();
  await using silent = createServer((socket) => socket.resume().on('error', () => {}));
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  home.file('config', THEIRS.replace(':2', `:${(silent.address() as AddressInfo).port}`));
  const upgrade = ['--json', 'model', 'upgrade', 'shop', '--context', 'arn:aws/prod', '--timeout', '0.2s'];
  const outcomes = await Promise.all([home.run(...upgrade), home.run(...upgrade, '--dry-run')]);
  expect(outcomes.map(({ result }) => result.error.code)).toEqual(['timeout', 'timeout']);
});

test('a command on a model says that its cluster is stopped', async () => {
  await using home = await workstation();
  const { code, result } = await home.run('--json', 'model', 'status', 'shop', '--cluster', 'demo');
  expect([code, result.error.remedy]).toEqual([1, expect.stringContaining('slipway cluster start demo')]);
});

test('endless input is refused, and a question that gets no answer changes nothing', async () => {
  await using home = await workstation();
  const endless = await home.spawn(['sh', '-c', 'yes | slipway settings set proxy -']).done;
  expect([endless.code, endless.stderr]).toEqual([2, expect.stringContaining('over 64 KiB')]);
  // With its errors in a pipe, the question is not edited as on a terminal, and Ctrl-D just ends the input.
  const command = `sh -c '(slipway cluster delete demo; echo "exit $?") 2>&1 | cat'`;
  expect(await onTerminal(home, command, [['Type its name', '\x04']])).toContain('exit 130');
  expect(home.clusterNames()).toEqual(['demo']);
});

test('a name clash is asked about on a terminal, and kubectl reads the result', async () => {
  await using home = await workstation();
  const refused = await home.run('--json', 'cluster', 'kubeconfig', 'demo', '--merge');
  expect([refused.code, refused.result.error.code]).toEqual([2, 'name-clash']);
  expect(readFileSync(home.file('config'), 'utf8')).toBe(THEIRS);

  await onTerminal(home, 'slipway cluster kubeconfig demo --merge --use', [['another name', 'no\n']]);
  expect(await home.kubectl(home.file('config')).json('config', 'view', '--minify')).toMatchObject({
    clusters: [{ name: 'no', cluster: { server: 'https://127.0.0.1:1' } }],
    users: [{ name: 'no', user: { 'client-key-data': 'DATA+OMITTED' } }],
  });
});

// The prompt counts the lines, so that each is typed only once the shell's editor has the terminal.
const PROMPT = `PS1='line$(wc -l <typed)> '`;
// zsh would take vi keys from the EDITOR that npm sets.
const SHELLS = {
  bash: `source <(slipway completion bash); ${PROMPT}`,
  zsh: `bindkey -e; autoload -U compinit; compinit -u -D; source <(slipway completion zsh); setopt promptsubst; ${PROMPT}`,
  fish: `set fish_autosuggestion_enabled 0; slipway completion fish | source; function fish_prompt; echo line(wc -l <typed)'> '; end`,
};
const STARTS = { bash: 'bash --norc', zsh: 'zsh -f', fish: 'fish --no-config' };

test.each(['bash', 'zsh', 'fish'] as const)('Tab completes commands, flags, names and files in %s', async (shell) => {
  await using home = await workstation();
  home.file('my answers.yaml', '');
  home.file('typed', '');
  const lines = {
    'clu\tstat\td\t': 'cluster status demo',
    'model list --cluster=d\t': 'model list --cluster=demo',
    'model list --context arn:\t': 'model list --context arn:aws/prod',
    'cluster create -f my\t': 'cluster create -f my answers.yaml',
  };
  // Ctrl-A goes to the start of the completed line, which is then printed in place of being run.
  const typed = Object.keys(lines).map((line) => `slipway ${line}\x01echo >>typed \r`);
  await onTerminal(home, STARTS[shell], [
    ['', `${SHELLS[shell]}\r`],
    ...[...typed, 'exit\r'].map((keys, index): Replies[number] => [`line${index}>`, keys]),
  ]);
  const expected = Object.values(lines).map((line) => `slipway ${line}\n`);
  expect(readFileSync(home.file('typed'), 'utf8')).toBe(expected.join(''));
});
