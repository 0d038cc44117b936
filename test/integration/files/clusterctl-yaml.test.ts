// Our reading of clusterctl's configuration file against that of the real clusterctl.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { findAccounts } from '../../../electron/engine/answers/account.ts';
import { parseDraft } from '../../../electron/engine/answers/answers-file.ts';
import { readClusterctlConfig } from '../../../electron/engine/answers/clusterctl-config.ts';
import { resolveDraft } from '../../../electron/engine/answers/resolve.ts';
import { secretsInEnvironment } from '../../../electron/engine/answers/environment.ts';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { base64 } from '../../../shared/node/kube/objects.ts';
import { encodeCredentials } from '../../../electron/engine/platforms/aws/sign-in.ts';
import { vsphere } from '../../../electron/engine/platforms/vsphere/index.ts';
import { writeUserFiles } from '../../support/clouds/own-readers.ts';
import { TestHome } from '../../support/home.ts';

const home = new TestHome();
afterAll(() => home[Symbol.asyncDispose]());
const program = await componentFile('clusterctl', 'bin/clusterctl');

const OLD = '.cluster-api/clusterctl.yaml';
const NEW = '.config/cluster-api/clusterctl.yaml';
let folders = 0;
const homeWith = (files: Record<string, string>) => writeUserFiles(home.file(String(++folders)), files);
const templateOf = (names: string[]) =>
  `apiVersion: v1\nkind: Thing\nmetadata: {name: one}\n${names.map((name) => `${name}: |-\n  <\${${name}:=unset}>\n`).join('')}`;

/** Each variable's value, with "unset" for one that is missing or empty. Nothing if clusterctl fails. */
function theirs(names: string[], env: NodeJS.ProcessEnv): string[] | undefined {
  const { status, stdout } = spawnSync(
    program,
    ['generate', 'yaml', '--from', home.file('in.yaml', templateOf(names))],
    {
      env: { ...env, CLUSTERCTL_DISABLE_VERSIONCHECK: 'true' },
      encoding: 'utf8',
    },
  );
  const object = status === 0 && parse(stdout);
  return object ? names.map((name) => object[name].slice(1, -1)) : undefined;
}

test.for<[wanted: string | undefined, files: Record<string, string>, env?: Record<string, string>]>([
  ['old', { [OLD]: 'V: old' }],
  ['new', { [OLD]: 'V: old', [NEW]: 'V: new' }],
  ['unset', { [OLD]: 'V: old', [NEW]: '# nothing' }],
  ['x', { [NEW]: 'V: new', 'x/cluster-api/clusterctl.yml': 'V: x' }, { XDG_CONFIG_HOME: '/x' }],
  ['json', { [OLD]: 'V: old', '.cluster-api/clusterctl.json': '{\n\t"V": "json"}' }],
  ['exported', { [OLD]: 'V: old' }, { V: 'exported' }],
  ['unset', { [OLD]: 'V: old' }, { V: '' }],
  ['lower', { [OLD]: 'providers:\n- {name: a, url: b, type: CoreProvider}\nv: lower\r\n' }],
  ['merged', { [OLD]: 'shared: &s {V: merged}\n<<: *s' }],
  ['first', { [OLD]: '---\nV: first\n---\nV: second' }],
  [undefined, { [OLD]: 'V: one\nV: two' }],
  [undefined, { [OLD]: '- V' }],
  [undefined, { [OLD]: 'V: "open' }],
])('the file that clusterctl finds gives %s (%#)', async ([wanted, files, more]) => {
  const HOME = homeWith(files);
  const env: NodeJS.ProcessEnv = {
    HOME,
    ...more,
    ...(more?.XDG_CONFIG_HOME && { XDG_CONFIG_HOME: HOME + more.XDG_CONFIG_HOME }),
  };
  expect(theirs(['V'], env)?.[0]).toBe(wanted);
  const ours = readClusterctlConfig(env).then((config) => env.V || config?.get('V')?.text || 'unset');
  if (wanted) expect(await ours).toBe(wanted);
  else await expect(ours).rejects.toThrow(join(HOME, OLD));
});

test('a value is what clusterctl makes of it, or is refused where clusterctl would respell it', async () => {
  const pieces = fc.constantFrom(...'0 1 7 9 12 . _ e x b o + - :5 yes True off null inf 2024-01-02 a#'.split(' '));
  const generated = fc.array(pieces, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));
  const written = [
    ...[
      '0123',
      '1.30',
      '1.5',
      '123456789012',
      '"0123"',
      "'it''s'",
      '!!str 010',
      '~',
      '[a]',
      '{a: b}',
      'y',
      '1e3',
      '.inf',
    ],
    ...(await fc.sample(generated, { seed: 12, numRuns: 400 })).filter((text) => text !== '-'),
  ];
  const names = written.map((_, index) => `V${index}`);
  const env = { HOME: homeWith({ [OLD]: written.map((text, index) => `V${index}: ${text}\n`).join('') }) };
  const [config, values] = [await readClusterctlConfig(env), theirs(names, env)!];
  for (const [index, text] of written.entries()) {
    const ours = await Promise.try(() => config!.get(names[index])?.text ?? 'unset').catch(({ remedy }) => ({
      remedy,
    }));
    if (typeof ours === 'string') expect(ours, text).toBe(values[index]);
    else expect([ours.remedy, values[index] === text], text).toEqual(['Put the value in quotes.', false]);
  }
});

const VSPHERE = `VSPHERE_SERVER: 127.0.0.1
VSPHERE_USERNAME: builder
VSPHERE_PASSWORD: made-up
VSPHERE_TLS_THUMBPRINT: "${'AB:'.repeat(31)}AB"
VSPHERE_DATACENTER: Lab
VSPHERE_NETWORK: Servers
VSPHERE_TEMPLATE: node-kube-v1.34.3
CONTROL_PLANE_ENDPOINT_IP: 192.0.2.50
WORKER_MACHINE_COUNT: 4
AZURE_CLIENT_SECRET: 0123
`;
const resolved = (answers: string, text: string, env = {}) =>
  resolveDraft(
    parseDraft(`name: demo\n${answers}`, 'a.yaml'),
    { HOME: homeWith({ [OLD]: text }), ...env },
    { lenient: true },
  );

test('the command line takes the file’s variables after the answers and the environment, and says so', async () => {
  Object.assign(home.env, { HOME: homeWith({ [OLD]: VSPHERE }), XDG_CONFIG_HOME: '', VSPHERE_NETWORK: 'Exported' });
  const run = await home.run(
    'cluster',
    'create',
    'c',
    '--platform=vsphere',
    '--set=VSPHERE_DATACENTER=Given',
    '--dry-run',
  );
  expect(run.stdout).toMatch(/template: node-kube-v1.34.3/);
  for (const text of ['networkName: Exported', 'datacenter: Given', 'replicas: 4']) expect(run.stdout).toContain(text);
  expect(run.stderr).toMatch(/clusterctl.yaml: VSPHERE_SERVER, .*VSPHERE_TEMPLATE/);
  expect(run.stdout + run.stderr).not.toContain('made-up');
});

test('the window offers the file’s account, and its other variables with every account', async () => {
  const HOME = homeWith({
    [OLD]: `${VSPHERE}AWS_NODE_MACHINE_TYPE: m7g.large`,
    '.aws/config': '[default]\ncredential_process = x',
  });
  expect(await findAccounts('vsphere', { HOME, VSPHERE_PASSWORD: 'exported' })).toMatchObject([
    { source: join(HOME, OLD), variables: { VSPHERE_PASSWORD: 'exported', VSPHERE_NETWORK: 'Servers' } },
  ]);
  expect(await findAccounts('aws', { HOME })).toMatchObject([
    { variables: { AWS_PROFILE: 'default', AWS_NODE_MACHINE_TYPE: 'm7g.large' } },
  ]);
  expect(await findAccounts('gcp', { HOME })).toEqual([]);
});

test('an account in the environment wins over the file’s, in whichever form each is', async () => {
  const key = { accessKeyId: 'AKIAFILE', secretAccessKey: 's' };
  const aws = `AWS_B64ENCODED_CREDENTIALS: ${encodeCredentials(key)}`;
  expect((await resolved('platform: aws', aws)).variables.AWS_SIGN_IN).toBe('encoded');
  const keys = `${aws}\nAWS_ACCESS_KEY_ID: AKIAFILE\nAWS_SECRET_ACCESS_KEY: s`;
  expect((await resolved('platform: aws', keys, { AWS_PROFILE: 'work' })).variables).toEqual({ AWS_PROFILE: 'work' });

  const clouds = 'clouds: {lab: {auth: {auth_url: "https://file.test", username: f, password: pw, project_id: p}}}';
  const packed = `OPENSTACK_CLOUD: lab\nOPENSTACK_CLOUD_YAML_B64: ${base64(clouds)}`;
  expect((await resolved('platform: openstack', packed)).variables).toMatchObject({ OPENSTACK_PASSWORD: 'pw' });
  const openrc = { OS_AUTH_URL: 'https://rc.test', OS_USERNAME: 'r', OS_PROJECT_NAME: 'n' };
  const { variables } = await resolved('platform: openstack', packed, openrc);
  expect([variables.OPENSTACK_AUTH_URL, variables.OPENSTACK_PASSWORD]).toEqual(['https://rc.test', undefined]);

  const govc = await resolved('platform: vsphere', VSPHERE, { GOVC_URL: 'other.test' });
  expect(govc.variables).not.toHaveProperty('VSPHERE_PASSWORD');
  const later = (VSPHERE_SERVER: string) =>
    secretsInEnvironment(vsphere, { VSPHERE_SERVER }, ['VSPHERE_PASSWORD'], { HOME: homeWith({ [OLD]: VSPHERE }) });
  expect(await later('127.0.0.1')).toHaveProperty('VSPHERE_PASSWORD');
  expect(await later('other.test')).not.toHaveProperty('VSPHERE_PASSWORD');
});

test('a local cluster reads nothing of the file, and a cloud refuses only a value that it needs', async () => {
  expect((await resolved('platform: local', 'POD_CIDR: [')).variables).toEqual({});
  await expect(resolved('platform: azure', VSPHERE)).rejects.toThrow(/^AZURE_CLIENT_SECRET in \S+ is not read by/);
});
