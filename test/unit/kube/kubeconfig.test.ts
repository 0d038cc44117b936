import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { proxyFromEnvironment } from '../../../shared/node/http/proxy.ts';
import { parseKubeconfig } from '../../../shared/node/kube/access/read.ts';
import { connectWithKubeconfig, listContexts } from '../../../shared/node/kube/load-kubeconfig.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { TestHome } from '../../support/home.ts';

const home = new TestHome();
afterAll(() => home[Symbol.asyncDispose]());

const CLEAN = `apiVersion: v1
kind: Config
current-context: dev
clusters:
- name: c
  cluster:
    server: https://127.0.0.1:6443/
contexts:
- name: dev
  context: {cluster: c, user: u}
users:
- name: u
  user:
    token: s3cret
`;

test.for([
  ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['comments, markers and unknown keys', `# mine\n---\n${CLEAN}preferences: {}\nextensions: null\n...\n`],
  ['a separator at its end', `${CLEAN}---\n`],
  ['a login in its address', CLEAN.replace('https://', 'https://ann:pw@')],
] as const)('a kubeconfig with %s reads like a clean one', async ([, content]) => {
  expect(await listContexts(home.file('config', content))).toEqual([
    { name: 'dev', server: 'https://127.0.0.1:6443', current: true },
  ]);
});

test.for([
  [CLEAN.replace('s3cret', '"s3cret'), /config:\d+: This is not valid YAML/],
  [CLEAN.replace('s3cret', '[s3cret]'), '"users.0.user.token" is missing or wrong'],
  [CLEAN.replace('s3cret', '*s3cret'), 'alias'],
  [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, 'config:1: This is not valid YAML: the line is a Markdown fence'],
  [CLEAN.replace('kind: Config', 'kind: Pod'), 'is not a kubeconfig'],
  [CLEAN.replace('current-context: dev', 'current-context: dve'), 'There is no context "dve"'],
  [CLEAN.replace('user: u}', 'user: v}'), 'the user "v"'],
  [CLEAN.replace('https', 'ftp'), 'no valid server address'],
  [CLEAN.replace('token:', 'client-key-data:'), 'client-key-data is not PEM'],
  [CLEAN.replace('token: s3cret', 'client-key: gone.pem'), 'gone.pem: there is no such file'],
  [CLEAN.replace('    server', '    proxy-url: ftp://a:s3cret@127.0.0.1\n    server'), "proxy's address"],
  [`${CLEAN}---\n${CLEAN}`, 'several'],
  ['', 'no current context'],
] as const)('a bad kubeconfig names its fault and not its secrets: %#', async ([content, why]) => {
  const error = await connectWithKubeconfig(home.file('config', content)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(why);
  expect(error.message).not.toContain('s3cret');
});

test('whatever is typed into a kubeconfig, it is read or refused as input', async () => {
  const damaged = fc.property(fc.nat(CLEAN.length), fc.string(), (at, typed) => {
    try {
      parseKubeconfig(CLEAN.slice(0, at) + typed + CLEAN.slice(at), 'config');
      return true;
    } catch (error) {
      return error instanceof InputError;
    }
  });
  await fc.assert(damaged, { seed: 1, numRuns: 300 });
});

test.for([
  ['https://api.example.test', '', true],
  ['https://127.0.0.1:6443', '', false],
  ['https://[::1]:6443', '', false],
  ['https://api.example.test', 'other, example.test', false],
  ['https://api.example.test', '*.example.test', false],
  ['https://example.test', '.example.test', true],
  ['https://badexample.test', 'example.test', true],
  ['https://api.example.test:6443', 'api.example.test:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://[2001:db8::1]', '192.0.2.0/24', true],
  ['https://api.example.test', '*', false],
] as const)('%s with NO_PROXY=%s is proxied: %s', ([server, NO_PROXY, proxied]) => {
  expect(proxyFromEnvironment(new URL(server), { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY })).toBe(
    proxied ? 'http://proxy.test:3128' : undefined,
  );
});
