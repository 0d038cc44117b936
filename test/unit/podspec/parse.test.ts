import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parsePodSpec } from '../../../agent/podspec/parse.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { charmInfo } from '../../support/models/workloads.ts';

const MAIN = { name: 'main', image: 'nginx' };
const RULES = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];

const read = (text: string, resources?: string, trust = false) =>
  parsePodSpec(text, resources, { charm: charmInfo(), trust });
const v3 = (more: object) => stringify({ version: 3, containers: [MAIN], ...more });
const container = (more: object) => v3({ containers: [{ ...MAIN, ...more }] });
const resources = (kubernetesResources: object) => v3({ kubernetesResources });
const volume = (more: object) => container({ volumeConfig: [{ name: 'v', mountPath: '/v', ...more }] });

test('the second file is merged into the first', () => {
  const spec = read(resources({ pod: { dnsPolicy: 'Default' } }), 'kubernetesResources: {pod: {labels: {a: b}}}');
  expect(spec.kubernetesResources.pod).toEqual({ dnsPolicy: 'Default', labels: { a: 'b' } });
});

test('scalars stay as written, modes are octal, and None is unset', () => {
  const [main] = read(`
version: 3
containers:
  - name: main
    image: nginx
    workingDir: null
    args: [--port, 080]
    envConfig: {VERSION: 1.10, BIG: 12345678901234567890, DEBUG: true, WORD: no, EMPTY: null}
    volumeConfig: [{name: v, mountPath: /v, files: [{path: a, content: b, mode: 0644}]}]
`).containers;
  expect(main.envConfig).toEqual({
    VERSION: '1.10',
    BIG: '12345678901234567890',
    DEBUG: 'true',
    WORD: 'no',
    EMPTY: '',
  });
  expect([main.args, main.workingDir, main.volumeConfig[0].files![0].mode]).toEqual([
    ['--port', '080'],
    undefined,
    0o644,
  ]);
});

test('a byte order mark, CRLF and comments change nothing', () => {
  expect(read(`\uFEFF# mine\r\n${v3({}).replaceAll('\n', '\r\n')}`, '{}\n')).toEqual(read(v3({})));
});

describe('older versions mean the same as version 3', () => {
  const probe = { tcpSocket: { port: 80 } };
  const old = { ...MAIN, config: { A: 1 }, files: [{ name: 'v', mountPath: '/v', files: { 'a.txt': 'b' } }] };
  const definitions = { 'boats.example.test': { group: 'example.test' } };
  const serviceAccount = { global: true, rules: RULES };
  const expected = v3({
    containers: [
      {
        ...MAIN,
        envConfig: { A: '1' },
        volumeConfig: [{ name: 'v', mountPath: '/v', files: [{ path: 'a.txt', content: 'b' }] }],
        kubernetes: { livenessProbe: probe },
      },
      { name: 'first', image: 'busybox', init: true },
    ],
    serviceAccount: { roles: [serviceAccount] },
    kubernetesResources: {
      pod: { dnsPolicy: 'Default' },
      customResourceDefinitions: [{ name: 'boats.example.test', spec: { group: 'example.test' } }],
    },
  });

  test.each([
    {
      version: 2,
      containers: [
        { ...old, kubernetes: { livenessProbe: probe } },
        { name: 'first', image: 'busybox', init: true },
      ],
      serviceAccount,
      kubernetesResources: { pod: { dnsPolicy: 'Default' }, customResourceDefinitions: definitions },
    },
    {
      containers: [{ ...old, livenessProbe: probe }],
      initContainers: [{ name: 'first', image: 'busybox' }],
      serviceAccount,
      dnsPolicy: 'Default',
      customResourceDefinitions: definitions,
    },
  ])('version $version', (spec) => {
    expect(read(stringify(spec), undefined, true)).toEqual(read(expected, undefined, true));
    expect(() => read(stringify(spec))).toThrow('--trust');
  });
});

test.each(
  [
    ['', 'containers is required'],
    ['- a', 'the spec must be a map'],
    ['a: [', 'line 1 of the spec: This is not valid YAML'],
    ['a: 1\na: 2', 'line 2 of the spec: This is not valid YAML: Map keys must be unique'],
    ['version: 4', 'version must be 3 or 2'],
    [`a: ${'['.repeat(100)}${']'.repeat(100)}`, 'nests more than 64 deep'],
    ['a: &a [*a]', 'Invalid pod spec'],
    [`a: ${'x'.repeat(800_000)}`, 'over 768 KiB'],
    [v3({ containers: [{ ...MAIN, init: true }] }), 'containers needs at least one'],
    [v3({ containers: [MAIN, MAIN] }), 'containers has "main" more than once'],
    [v3({ version: 2, containers: [{ ...MAIN, envConfig: {} }] }), 'containers[0].envConfig needs "version: 3"'],
    [v3({ configmaps: { Bad_Name: {} } }), 'configmaps.Bad_Name must be lower-case'],
    [
      v3({ service: { updateStrategy: { type: 'OnDelete' } } }),
      'must be RollingUpdate or Recreate for a stateless charm',
    ],
    [
      v3({ serviceAccount: { roles: [{ rules: RULES }, { name: 'b', rules: RULES }] } }),
      'roles must all have a name, or none',
    ],
    [container({ imagee: 'x' }), 'containers[0].imagee is not a known field'],
    [container({ image: undefined }), 'containers[0] needs exactly one of image, imageDetails'],
    [container({ name: 'juju-pod-init' }), 'containers[0].name "juju-pod-init" is reserved'],
    [container({ ports: [{ containerPort: '80' }] }), 'containers[0].ports[0].containerPort must be a number'],
    [container({ ports: [{ containerPort: 70_000 }] }), 'containerPort must be from 1 to 65535'],
    [container({ envConfig: { A: { secret: {} } } }), 'containers[0].envConfig.A.secret.name is required'],
    [volume({}), 'volumeConfig[0] needs exactly one of files'],
    [volume({ files: [{ path: '../a', content: '' }] }), 'files[0].path must stay inside the volume'],
    [volume({ emptyDir: {}, mountPath: '/var/lib/juju' }), 'mountPath /var/lib/juju is reserved'],
    [resources({ secrets: [{ name: 's', data: { a: 'not base64!' } }] }), 'secrets[0].data.a must be base64'],
    [resources({ pod: { restartPolicy: 'Never' } }), 'restartPolicy must be Always'],
  ].map(([text, message]) => ({ text, message })),
)('says $message', ({ text, message }) => {
  expect(() => read(text)).toThrow(message);
});

test('errors do not quote a password', () => {
  for (const text of [
    'password: "hunter2',
    'password: hunter2: x',
    resources({ secrets: [{ name: 's', data: { a: 'hunter2' } }] }),
  ])
    expect(() => read(text)).toThrow(expect.objectContaining({ message: expect.not.stringContaining('hunter2') }));
});

const security = (securityContext: object) => container({ kubernetes: { securityContext } });

test.each(
  Object.entries({
    hostPath: volume({ hostPath: { path: '/srv' } }),
    privileged: security({ privileged: true }),
    'capabilities.add': security({ capabilities: { add: ['NET_ADMIN'] } }),
    procMount: security({ procMount: 'Unmasked' }),
    seccompProfile: security({ seccompProfile: { type: 'Unconfined' } }),
    sysctls: resources({ pod: { securityContext: { sysctls: [{ name: 'kernel.msgmax', value: '1' }] } } }),
    hostNetwork: resources({ pod: { hostNetwork: true } }),
    hostPID: resources({ pod: { hostPID: true } }),
    priorityClassName: resources({ pod: { priorityClassName: 'system-node-critical' } }),
    'serviceAccount.roles[0].global': v3({ serviceAccount: { roles: [{ global: true, rules: RULES }] } }),
    'serviceAccounts[0].roles[0].global': resources({
      serviceAccounts: [{ name: 'a', roles: [{ global: true, rules: RULES }] }],
    }),
    'spec.type': resources({ services: [{ name: 'a', spec: { type: 'NodePort' } }] }),
    externalIPs: resources({ services: [{ name: 'a', spec: { externalIPs: ['192.0.2.1'] } }] }),
    customResourceDefinitions: resources({ customResourceDefinitions: [{ name: 'a.b', spec: {} }] }),
    customResources: resources({
      customResources: { 'a.b': [{ apiVersion: 'b/v1', kind: 'A', metadata: { name: 'a' } }] },
    }),
    mutatingWebhookConfigurations: resources({ mutatingWebhookConfigurations: [{ name: 'a', webhooks: [] }] }),
    validatingWebhookConfigurations: resources({ validatingWebhookConfigurations: [{ name: 'a', webhooks: [] }] }),
  }).map(([field, text]) => ({ field, text })),
)('$field needs trust', ({ field, text }) => {
  expect(() => read(text)).toThrow(
    expect.objectContaining({ code: 'needs-trust', message: expect.stringContaining(field) }),
  );
  expect(read(text, undefined, true).version).toBe(3);
});

test('ordinary settings need no trust', () => {
  const securityContext = {
    privileged: false,
    runAsUser: 0,
    capabilities: { add: ['NET_BIND_SERVICE'], drop: ['ALL'] },
  };
  expect(read(security(securityContext)).containers[0].kubernetes).toEqual({ securityContext });
});

test('any text in a file or a variable comes back the same', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const volumeConfig = [{ name: 'v', mountPath: '/v', files: [{ path: 'a', content: text }] }];
      const [main] = read(
        JSON.stringify({ version: 3, containers: [{ ...MAIN, envConfig: { A: text }, volumeConfig }] }),
      ).containers;
      expect([main.envConfig.A, main.volumeConfig[0].files![0].content]).toEqual([text, text]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('anything else is a spec or an input error', async () => {
  const key = fc.constantFrom(
    'containers',
    'initContainers',
    'files',
    'config',
    'envConfig',
    'volumeConfig',
    'name',
    'image',
    'kubernetesResources',
    'serviceAccounts',
    'rules',
    'pod',
    '__proto__',
    'constructor',
  );
  const body = fc.dictionary(
    key,
    fc.anything({ key, maxDepth: 3, values: [fc.string(), fc.integer(), fc.constant(null)] }),
  );
  const shaped = fc
    .tuple(fc.constantFrom(3, 2, undefined), body)
    .map(([version, more]) => JSON.stringify({ version, ...more }));
  await fc.assert(
    fc.property(fc.oneof(shaped, fc.string()), fc.option(shaped, { nil: undefined }), (text, second) => {
      try {
        expect(read(text, second).version).toBe(3);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 400 },
  );
});
