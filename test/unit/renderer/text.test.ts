import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { podTone } from '../../../renderer/cluster/cluster-state.ts';
import { readableText } from '../../../renderer/logs/readable-text.ts';
import { formatDuration } from '../../../renderer/ui/format.ts';
import { yamlTokens } from '../../../renderer/wizard/review/Yaml.tsx';
import { shellWord } from '../../../shared/common/shell.ts';

test.each(['/plain/kubeconfig', '/Application Support/k', "/o'brien/$HOME/`echo x`/*", '/two\nlines/é\\"!'])(
  'a shell reads the quoted %j back as that path',
  (path) => {
    const script = `export KUBECONFIG=${shellWord(path)}; printf %s "$KUBECONFIG"`;
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(path);
  },
);

test.each([
  [-5, '0.0 s'],
  [1240, '1.2 s'],
  [9990, '10 s'],
  [59_990, '1 min 00 s'],
  [3_725_000, '1 h 02 min'],
])('%i ms reads as %s', (milliseconds, text) => {
  expect(formatDuration(milliseconds)).toBe(text);
});

test('YAML is split for colouring without changing a character', () => {
  const source = '# plan\nurl: https://a:1\n"quoted": [1, \'b: c\']\ntext: |\n  not: a key\n---\nlist:\n  - x\n';
  const tokens = yamlTokens(source);
  expect(tokens.map(({ text }) => text).join('')).toBe(source);
  expect(tokens.filter(({ kind }) => kind === 'key').map(({ text }) => text)).toEqual([
    'url',
    '"quoted"',
    'text',
    'list',
  ]);
  expect(tokens[0]).toEqual({ kind: 'comment', text: '# plan' });
});

test.each([
  ['Running', 1, 'good'],
  ['Running', 0, 'warn'],
  ['ContainerCreating', 0, 'info'],
  ['Init:CrashLoopBackOff', 0, 'bad'],
  ['Completed', 0, 'idle'],
])('a pod that is %s with %i ready is %s', (status, readyContainers, tone) => {
  const pod = { namespace: 'default', name: 'web', containers: 1, restarts: 0, createdAt: 0 };
  expect(podTone({ ...pod, status, readyContainers })).toBe(tone);
});

test.each([
  ['I1225 13:42:47.509813   32139 controller.go:176] worker shutdown', 'worker shutdown'],
  ['{"level":"warn","ts":"now","caller":"a.go:1","msg":"slow","took":"2s"}', 'slow took="2s"'],
  ['time="now" level=info msg="ready" id=1', '"ready" id=1'],
  ['{"cut sho', '{"cut sho'],
  ['{"no":"message"}', '{"no":"message"}'],
  ['one\ntwo', 'one ↵ two'],
])('the log line %j is listed as %j', (text, shown) => {
  expect(readableText(text)).toBe(shown);
});

test('a workload’s line keeps its service’s name, without Pebble’s time', () => {
  expect(readableText('2026-01-02T11:42:08.460Z [web] listening')).toBe('[web] listening');
});
