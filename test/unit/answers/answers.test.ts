import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { parseDraft, readDraft, renderAnswers } from '../../../electron/engine/answers/answers-file.ts';
import { previewAnswers } from '../../../electron/engine/answers/preview.ts';
import { resolveDraft } from '../../../electron/engine/answers/resolve.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { TestHome } from '../../support/home.ts';

const CLEAN = 'version: 1\nname: demo\nworkers: 0\nvariables:\n  POD_CIDR: 10.50.0.0/16\n';
const DEMO = {
  version: 1,
  name: 'demo',
  platform: 'local',
  kubernetesVersion: 'v1.34.3',
  controlPlanes: 1,
  workers: 0,
  variables: { POD_CIDR: '10.50.0.0/16' },
} as const;
const read = async (text: string, environment = {}) => resolveDraft(parseDraft(text, 'a.yaml'), environment);

describe('a file as people save it reads like a clean one', () => {
  test.each([
    ['as it is', CLEAN],
    ['with a BOM', `\uFEFF${CLEAN}`],
    ['with CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['with CR', CLEAN.replaceAll('\n', '\r')],
    ['in UTF-16 LE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['in UTF-16 BE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
    ['with comments and markers', `# mine\n---\n${CLEAN.replace('demo', 'demo # ours')}...\n`],
    ['with a Latin-1 comment', Buffer.from(`# caf\u00e9\n${CLEAN}`, 'latin1')],
    ['with a trailing document marker', `${CLEAN}---\n`],
    ['as JSON', JSON.stringify(DEMO)],
    ['with empty answers', `${CLEAN}  API_PORT:\n  SERVICE_CIDR: ""\nplatform: ~\n`],
    ['with a short version', `${CLEAN}kubernetesVersion: 1.34\n`],
  ])('%s', async (_name, content) => {
    await using home = new TestHome();
    expect(await resolveDraft(await readDraft(home.file('a.yaml', content)), {})).toEqual(DEMO);
  });
});

test.each([
  ['name: demo\nworkrs: 1\n', 'a.yaml:2:1: Unknown key "workrs". Did you mean "workers"?'],
  [
    'name: demo\nvariables:\n  POD_CDIR: x\n',
    'a.yaml:3:3: The local platform has no variable "POD_CDIR". Did you mean "POD_CIDR"?',
  ],
  ['name:\u00A0demo\nworkers: 1\n', 'a.yaml:1:1: This is not valid YAML: the line has a no-break space'],
  ['name: demo\nname: other\n', 'a.yaml:2:1: This is not valid YAML'],
  ['name: [demo\n', 'a.yaml:2:1: This is not valid YAML'],
  ['name: demo\n---\nname: other\n', 'holds one YAML document'],
  ['name: [a, b]\n', 'a.yaml:1:1: "name" takes one value'],
  ['name: *demo\n', 'a.yaml:1:7: There is no anchor'],
  ['- name: demo\n', 'must be a set of "key: value" lines'],
  ['# nothing\n', 'a.yaml: The file holds no answers.'],
  ['version: 2\nname: demo\nnewKey: 1\n', 'a.yaml:1:1: This Slipway reads answers of version 1, not "2".'],
  ['name: My_Demo\n', 'a.yaml:1:1: A name holds only lowercase letters, digits and hyphens, so not "M".'],
  ['name: demo\nplatform: locl\n', 'a.yaml:2:1: There is no platform "locl"'],
  ['name: demo\nworkers: 3\n', 'a.yaml:2:1: A local cluster has one node for now, not 3.'],
  ['name: demo\nworkers: 1.5\n', '"workers" must be a whole number'],
  ['name: demo\ncontrolPlanes: 3\n', 'one control plane'],
  ['name: demo\nkubernetesVersion: 1.30\n', 'runs Kubernetes v1.34.3, not "1.30"'],
  ['name: demo\ntemplate: x.yaml\n', 'takes no template'],
  ['name: demo\nvariables: {POD_CIDR: 10.96.0.0/12}\n', 'overlap'],
  ['name: demo\nvariables: {POD_CIDR: 10.0.0.0/16}\n', 'which the node itself uses'],
  ['name: demo\nvariables: {POD_CIDR: 10.9.0.1/16}\n', 'starts at its first address: 10.9.0.0/16'],
  ['name: demo\nvariables: {POD_CIDR: 127.0.0.0/16}\n', 'loopback'],
  ['name: demo\nvariables: {API_PORT: 80}\n', 'not a port from 1024 to 65535'],
  [`name: ${'['.repeat(50_000)}`, 'a.yaml:1:'],
])('refusal %#', async (text, message) => {
  await expect(read(text)).rejects.toThrow(InputError);
  await expect(read(text)).rejects.toThrow(message);
});

test('every problem is reported at once', async () => {
  await expect(read('name: X\nworkers: 2\n')).rejects.toThrow(/a.yaml:1:1: .*\na.yaml:2:1: /);
});

test('a file over the limit is refused', async () => {
  await using home = new TestHome();
  await expect(readDraft(home.file('big.yaml', `${CLEAN}#${'x'.repeat(300_000)}`))).rejects.toThrow('over 256 KiB');
});

test('a variable that the file lacks comes from the environment', async () => {
  const environment = { POD_CIDR: '10.60.0.0/16', SERVICE_CIDR: '10.70.0.0/16', API_PORT: '3000' };
  expect((await read(CLEAN, environment)).variables).toEqual({
    POD_CIDR: '10.50.0.0/16',
    SERVICE_CIDR: '10.70.0.0/16',
  });
  await expect(read(CLEAN, { SERVICE_CIDR: 'x' })).rejects.toThrow('$SERVICE_CIDR: ');
});

test.each(['0123', 'no', 'null', '1e3', '0x1f', 'y'])('the name %s stays text everywhere', async (name) => {
  const { answersFile, manifests } = await previewAnswers({ ...DEMO, name });
  expect((await read(answersFile)).name).toBe(name);
  for (const version of ['1.1', '1.2'] as const) {
    expect(parseAllDocuments(manifests, { version }).map((one) => one.toJS().metadata.name)).toEqual([
      name,
      name,
      name,
    ]);
  }
});

test('the equivalent command names only what differs from the defaults', async () => {
  expect((await previewAnswers(DEMO)).command).toBe(
    'slipway cluster create demo --set workers=0 --set POD_CIDR=10.50.0.0/16',
  );
});

test('any saved value reads back exactly', async () => {
  const value = fc.oneof(fc.string({ unit: 'grapheme', minLength: 1 }), fc.string({ minLength: 1 }));
  const property = fc.property(value, (text) => {
    expect(parseDraft(renderAnswers({ ...DEMO, variables: { V: text } }), 'a.yaml').get('variables.V')?.text).toBe(
      text,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any text is either read or refused as bad input', async () => {
  const pieces = [
    'name',
    'variables',
    'workers',
    ': ',
    '\n',
    '  ',
    '- ',
    '&a ',
    '*a',
    '[',
    '{',
    '"',
    '!!int ',
    '? ',
    '---',
    'x',
    '1',
    '|',
  ];
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 14 }), async (parts) => {
    let outcome: unknown;
    try {
      outcome = (await read(parts.join(''))).version;
    } catch (error) {
      outcome = error instanceof InputError || error;
    }
    expect([1, true]).toContain(outcome);
  });
  await fc.assert(property, { seed: 2, numRuns: 3000 });
});

test.each([
  '*hunter2',
  '!hunter2',
  '!hunter2 x',
  '!a!hunter2',
  '!hunter2!',
  '!!hunter2',
  '!!hunter2 x',
  '|hunter2',
  '>hunter2',
  '"a" hunter2',
  ']hunter2',
  '%hunter2',
])('a password that YAML misreads, %s, is refused without being repeated', (password) => {
  const attempt = () => parseDraft(`name: demo\nvariables:\n  PASSWORD: ${password}\n`, 'a.yaml');
  expect(attempt).toThrow(/^a.yaml:3:/);
  expect(attempt).not.toThrow('hunter2');
  if (password.startsWith('!')) expect(attempt).toThrow('Put the value in quotes.');
});
