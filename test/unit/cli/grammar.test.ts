import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expandExample } from '../../../electron/cli/application/examples.ts';
import { complete } from '../../../electron/cli/completion/complete.ts';
import { createProgram } from '../../../electron/cli/grammar/program.ts';
import { usageError } from '../../../electron/cli/grammar/usage-error.ts';
import { Output } from '../../../electron/cli/output.ts';
import { PLATFORMS } from '../../../electron/engine/platforms/index.ts';

const output = new Output(false);

async function refusalOf(line: string) {
  const program = createProgram(output);
  const words = line.split(' ');
  const error = await program.parseAsync(words, { from: 'user' }).catch((thrown) => thrown);
  const { message, remedy } = usageError(error, program, words);
  return `${message}\n${remedy}`;
}

test.each([
  ['deploy web', 'Try `slipway app deploy`.'],
  ['status', '`slipway cluster status` or `slipway model status`'],
  ['app list', '`slipway model status MODEL`'],
  ['app logs web', '`slipway model logs MODEL`'],
  ['app exec web/0 ls -l -m shop', 'then "--"'],
  ['model status -m shop', 'an argument, with no flag'],
  ['cluster create demo --workers 3', '--set workers=N'],
  ['settings get timeout', '`slipway settings` shows them'],
  ['--json cluster status', '`slipway cluster status --help`'],
])('`%s` says what to type instead', async (line, hint) => {
  expect(await refusalOf(line)).toContain(hint);
});

test('an argument too many is not repeated, since it may be a password', async () => {
  const refusal = await refusalOf('cluster create demo --set PASSWORD hunter2');
  expect(refusal).toContain('too many arguments');
  expect(refusal).not.toContain('hunter2');
});

test('an example is found by its name, and a path stays as it is', async () => {
  expect(await expandExample('example:web-and-db')).toMatch(/assets\/charms\/web-and-db\.yaml$/);
  expect(await expandExample('./web')).toBe('./web');
  await expect(expandExample('example:../web')).rejects.toThrow('There is no example');
});

test("a move's context is completed from the kubeconfig that it names", async () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'slipway-test-'));
  const file = join(folder.path, 'hub.yaml');
  writeFileSync(file, 'contexts: [{name: hub, context: {cluster: hub}}]');
  const words = ['cluster', 'move', 'demo', '--to-kubeconfig', file, '--context', ''];
  expect(await complete(createProgram(output), words)).toMatchObject([{ word: 'hub' }]);
});

test('the help of --platform names every platform, and the default first', () => {
  const find = (parent, name) => parent.commands.find((command) => command.name() === name);
  const { options } = find(find(createProgram(output), 'cluster'), 'create');
  const [first, ...rest] = PLATFORMS.map(({ info }) => info.id);
  expect(options.find(({ long }) => long === '--platform').description).toContain(
    `${first} (the default), ${rest.join(', ')}, or `,
  );
});
