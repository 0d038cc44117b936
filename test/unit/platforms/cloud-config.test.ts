import { execFileSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { kubeadmWords } from '../../../providers/ssh/bootstrap.ts';
import { readCloudConfig } from '../../../providers/ssh/cloud-config.ts';

const HEADER = '## template: jinja\n#cloud-config\n';
const read = (text: string, name = 'host1') => readCloudConfig(HEADER + text, { 'ds.meta_data.hostname': name });

test('reads files and commands as the kubeadm bootstrap provider writes them', () => {
  const config = read(`
write_files:
-   path: /etc/a
    owner: root:root
    permissions: '0640'
    content: |
      name: '{{ ds.meta_data.hostname }}' {{ds.meta_data["hostname"]}}
-   path: /etc/b
    encoding: "gzip+base64"
    append: true
    content: |
      ${gzipSync('{{ kept }}').toString('base64')}
bootcmd:
  - "echo \\"first\\""
runcmd:
  - kubeadm join --config /run/kubeadm/kubeadm-join-config.yaml  && echo success > /run/x
`);
  expect(config).toEqual({
    bootCommands: ['echo "first"'],
    files: [
      { path: '/etc/a', owner: 'root:root', mode: 0o640, append: false, contents: "name: 'host1' host1\n" },
      { path: '/etc/b', mode: 0o644, append: true, contents: Buffer.from('{{ kept }}') },
    ],
    commands: ['kubeadm join --config /run/kubeadm/kubeadm-join-config.yaml  && echo success > /run/x'],
  });
});

test.each([
  ['ntp: { enabled: true }\nusers: []', 'it has "ntp", "users".'],
  ['write_files: [{ path: /a, defer: true }]', 'it has "defer" in write_files.0.'],
  ['write_files: [{ path: /a, encoding: gzip }]', '/a has the encoding gzip.'],
  ['write_files: [{ path: /a, permissions: rw }]', 'write_files.0.permissions has the wrong form.'],
  ['runcmd: ["{{ v1.region }}"]', 'it uses the variable v1.region.'],
  ['runcmd: ["{% if a %}"]', 'it has a Jinja statement.'],
])('refuses %j by name', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('refuses Ignition and shell scripts', () => {
  for (const text of ['{"ignition":{}}', '#!/bin/sh\n'])
    expect(() => readCloudConfig(text, {})).toThrow('not cloud-config');
});

test('any text is read or refused, and the words of a command stay words', async () => {
  const anything = fc.dictionary(fc.constantFrom('runcmd', 'bootcmd', 'write_files'), fc.jsonValue({ maxDepth: 3 }));
  const readsOrRefuses = (text: string) => {
    try {
      read(text);
    } catch (error) {
      expect(error).toMatchObject({ code: 'bootstrap-unsupported' });
    }
  };
  await fc.assert(
    fc.property(
      fc.oneof(
        fc.string(),
        anything.map((one) => JSON.stringify(one)),
      ),
      readsOrRefuses,
    ),
    { seed: 14 },
  );
  const name = `a'b" $(c) \`d\`: #e`;
  const { commands } = read('runcmd: [[printf, "%s", "{{ ds.meta_data.hostname }}"]]', name);
  expect(execFileSync('sh', ['-c', commands[0]], { encoding: 'utf8' })).toBe(name);
});

test('a failure is told in kubeadm’s errors, without its advice', () => {
  const lines = [
    '[preflight] Some fatal errors occurred:',
    '\t[ERROR Port-10250]: Port 10250 is in use',
    '[preflight] If you know what you are doing, you can make a check non-fatal',
    'error: error execution phase preflight: preflight checks failed',
    'To see the stack trace of this error execute with --v=5 or higher',
  ];
  expect(kubeadmWords(lines)).toBe(`${lines[1].trim()} ${lines[3]}`);
});
