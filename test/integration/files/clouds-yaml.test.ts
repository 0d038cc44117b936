// Our reading of clouds.yaml against openstacksdk's: the same sign-in must go to the same address.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { openstack } from '../../../electron/engine/platforms/openstack/index.ts';
import { loginOf } from '../../../electron/engine/platforms/openstack/login.ts';
import { discover, findAccounts } from '../../../electron/engine/platforms/openstack/sources.ts';
import { OPENSTACKSDK } from '../../../scripts/setup/python-tools.ts';
import { askPython, writeUserFiles } from '../../support/clouds/own-readers.ts';
import { TestHome } from '../../support/home.ts';

const home = new TestHome();
const started = process.cwd();
afterAll(() => {
  process.chdir(started);
  return home[Symbol.asyncDispose]();
});

const IN_CONFIG = '.config/openstack/';
const WHO = 'username: ann, project_name: web, user_domain_name: people, project_domain_name: teams';
const at = (host: string) => `auth_url: "https://${host}.test/v3"`;
const lab = (settings: string) => `clouds: {lab: {${settings}}}`;
const plain = (host: string, more = '') => lab(`auth: {${at(host)}, ${WHO}, password: pw}, ${more}`);
const REGIONS = plain(
  'any',
  `regions: [{name: north, values: {auth: {${at('north')}}}}, {name: south, values: {auth: {${at('south')}, password: other}}}]`,
);

interface Case {
  files: Record<string, string | undefined>;
  env?: Record<string, string | undefined>;
}
const just = (text: string, env?: Case['env']): Case => ({ files: { 'work/clouds.yaml': text }, env });

let folders = 0;
function environmentOf({ files, env }: Case) {
  const HOME = writeUserFiles(home.file(String(++folders)), { 'work/ca.pem': 'here', 'ca.pem': 'at home', ...files });
  return JSON.parse(JSON.stringify({ HOME, OS_CLOUD: 'lab', ...env }).replaceAll('$HOME', HOME));
}

/** In the form of openstacksdk's request. */
async function ours(env: NodeJS.ProcessEnv, known = {}) {
  process.chdir(join(env.HOME!, 'work'));
  const variables = await discover(known, env);
  const { user, project, credential } = loginOf({ ...openstack.info.defaults, variables } as any);
  const identity = credential
    ? {
        methods: ['application_credential'],
        application_credential: { ...credential, ...(credential.name && { user }) },
      }
    : { methods: ['password'], password: { user } };
  return {
    url: `${variables.OPENSTACK_AUTH_URL}/auth/tokens`,
    auth: { identity, scope: project && { project } },
    region: variables.OPENSTACK_REGION_NAME ?? null,
    interface: variables.OPENSTACK_INTERFACE ?? 'public',
    verify: variables.OPENSTACK_VERIFY === 'false' ? false : (variables.OPENSTACK_CACERT ?? true),
  };
}

/** Returns, for each, the address that both sign in at or the reason that we refuse. */
async function agree(cases: Case[]) {
  const environments = cases.map(environmentOf);
  const answers = await askPython(OPENSTACKSDK, home.folder, environments);
  const outcomes: string[] = [];
  for (const [index, env] of environments.entries()) {
    const theirs = answers[index];
    const about = `${JSON.stringify(cases[index], undefined, 1)}\nopenstacksdk: ${JSON.stringify(theirs)}`;
    const got = await ours(env).catch((error) => ({ error }));
    if ('error' in got) {
      expect(got.error, about).toHaveProperty('remedy');
      if (!got.error.message.includes('does not read as the text')) expect(theirs, about).toHaveProperty('error');
      outcomes.push(got.error.message);
      continue;
    }
    const verify = typeof theirs.verify === 'string' ? readFileSync(resolve(theirs.verify), 'utf8') : theirs.verify;
    expect(got, about).toEqual({ ...theirs, verify, interface: theirs.interface?.replace(/URL$/, '') });
    outcomes.push(got.url);
  }
  return outcomes;
}

const withPassword = (written: string) =>
  just(`clouds:\n  lab:\n    auth:\n      <<: {${at('one')}, ${WHO}}\n      password: ${written}\n`);

test('files as people write them sign in as openstacksdk does', async () => {
  const cases: [wanted: string, Case][] = [
    ['//north', just(REGIONS)],
    ['//south', just(REGIONS, { OS_REGION_NAME: 'south' })],
    ['no region called "west"', just(REGIONS, { OS_REGION_NAME: 'west' })],
    ['//b.', just(plain('{region_name}', 'region_name: "a,b"'), { OS_REGION_NAME: 'b' })],
    ['//one', just(plain('one', 'cacert: ca.pem, interface: admin, endpoint_type: internalURL'))],
    ['//one', just(plain('one', 'verify: ../ca.pem'))],
    ['//one', just(plain('one', 'cacert: ~/ca.pem, insecure: "no", verify: 0'))],
    ['//one', just(plain('one', 'verify: Off, project_name: above, username: above'))],
    ['//one', just(`a: &a {${at('one')}, password: a}\nb: &b {${at('two')}}\n${lab(`auth: {<<: [*a, *b], ${WHO}}`)}`)],
    ['//two', just(`${plain('one')}\n${plain('two')}`)],
    ['//one', { files: { [`${IN_CONFIG}secure.yml`]: plain('one') } }],
    ['//one', { files: { 'work/clouds.yml': plain('one'), [`${IN_CONFIG}clouds.yaml`]: plain('two') } }],
    [
      '//two',
      {
        files: { 'x/openstack/clouds.yaml': plain('two'), [`${IN_CONFIG}clouds.yaml`]: plain('one') },
        env: { XDG_CONFIG_HOME: '$HOME/x' },
      },
    ],
    [
      '//two',
      {
        files: { 'work/clouds.yaml': plain('one'), named: plain('two') },
        env: { OS_CLIENT_CONFIG_FILE: '$HOME/named' },
      },
    ],
    ['//one', just(plain('one'), { OS_CLIENT_CONFIG_FILE: '$HOME/absent', OS_AUTH_URL: 'https://two.test/v3' })],
    ['there is no clouds.yaml', { files: {}, env: { OS_AUTH_URL: 'https://two.test/v3' } }],
    ['the profile "far"', just(lab(`profile: far, auth: {${WHO}, password: pw}`))],
    ...[
      '12345',
      '1.5',
      '1e3',
      '089',
      'y',
      'a#b',
      'a:b',
      '"0123"',
      "'it''s'",
      '!!str 010',
      '&word x',
      '>\n        a\n        b',
    ].map((written): [string, Case] => ['//one', withPassword(written)]),
    ...['0123', '1_000', '1.10', '0x1F', '1:30', 'yes', '+1', '[a]'].map((written): [string, Case] => [
      'has a "password" that YAML does not read',
      withPassword(written),
    ]),
    ['as a tag', withPassword('!word x')],
    ['no anchor', withPassword('*word')],
  ];
  const outcomes = await agree(cases.map(([, one]) => one));
  expect(outcomes).toEqual(cases.map(([wanted]) => expect.stringContaining(wanted)));
});

test('generated clouds, profiles, regions and secure files sign in as openstacksdk does', async () => {
  const some = (fields: Record<string, unknown[]>, most: number) =>
    fc
      .shuffledSubarray(Object.keys(fields), { maxLength: most })
      .chain((keys) => fc.record(Object.fromEntries(keys.map((key) => [key, fc.constantFrom(...fields[key])]))))
      .map((chosen) => ({ ...chosen }));
  const layer = (name: string) => {
    const named = (...keys: string[]) => Object.fromEntries(keys.map((key) => [key, [`${name} ${key}`]]));
    const scope = named(
      'project_id',
      'tenant_name',
      'domain_name',
      'domain_id',
      'user_domain_id',
      'project_domain_name',
    );
    const login = { ...named('username', 'user_id'), password: [name, 4711], auth_url: [`https://${name}.test/v3`] };
    const options = {
      auth_type: ['password', 'v3password'],
      interface: ['internal', 'admin'],
      endpoint_type: ['publicURL'],
      verify: [true, false],
      insecure: [true, false, 'True', 'yes'],
      cacert: ['ca.pem', '~/ca.pem'],
    };
    return fc
      .tuple(some({ ...scope, ...login, ...options }, 3), some({ ...scope, ...login }, 3))
      .map(([top, auth]) => ({ ...top, auth }));
  };
  const regions = (name: string) =>
    fc.oneof(
      fc.constantFrom<object>({}, { region_name: 'south' }, { regions: ['north', 'south'], region_name: 'south' }),
      fc
        .tuple(layer(`${name}-north`), layer(`${name}-south`))
        .map((both) => ({ regions: both.map((values, index) => ({ name: ['north', 'south'][index], values })) })),
    );
  const cloud = (name: string) => fc.tuple(layer(name), regions(name)).map(([one, other]) => ({ ...one, ...other }));
  const least = { auth_url: 'https://least.test/v3', username: 'u', password: 'p', project_name: 'n' };
  const domains = { user_domain_name: 'people', project_domain_name: 'teams' };
  const cases = fc
    .record({
      profile: cloud('profile'),
      own: cloud('own'),
      secure: fc.option(cloud('secure'), { freq: 2 }),
      region: fc.constantFrom(undefined, 'south', 'north'),
      isJson: fc.boolean(),
    })
    .map(({ profile, own, secure, region, isJson }): Case => {
      const clouds = { lab: { profile: 'site', ...own } };
      const site = { ...profile, auth: { ...least, ...domains, ...profile.auth } };
      const files = {
        'work/clouds-public.yaml': stringify({ 'public-clouds': { site } }, { version: '1.1' }),
        [`${IN_CONFIG}clouds.${isJson ? 'json' : 'yaml'}`]: isJson
          ? JSON.stringify({ clouds }, undefined, '\t')
          : stringify({ clouds }, { version: '1.1' }),
        [`${IN_CONFIG}secure.yaml`]: secure ? stringify({ clouds: { lab: secure } }, { version: '1.1' }) : undefined,
      };
      return { files, env: { OS_REGION_NAME: region } };
    });
  const outcomes = await agree(await fc.sample(cases, { seed: 12, numRuns: 150 }));
  expect(outcomes.filter((one) => one.startsWith('https:')).length).toBeGreaterThan(100);
});

test('application credentials and an openrc file sign in as openstacksdk does', async () => {
  const byCredential = (auth: string) =>
    just(lab(`auth_type: v3applicationcredential, auth: {${at('one')}, application_credential_secret: s, ${auth}}`));
  const openrc = { OS_AUTH_URL: 'https://one.test/v3', OS_USERNAME: 'u', OS_PASSWORD: '0123', OS_TENANT_NAME: 't' };
  const outcomes = await agree([
    byCredential('application_credential_id: c1'),
    byCredential('application_credential_name: ci, user_id: u1'),
    { files: {}, env: { ...openrc, OS_CLOUD: undefined, OS_DOMAIN_ID: 'd', OS_INSECURE: '1', OS_REGION_NAME: 'r' } },
    just(plain('two'), { ...openrc, OS_CLOUD: 'envvars', OS_DEFAULT_DOMAIN_NAME: 'd' }),
  ]);
  expect(new Set(outcomes)).toEqual(new Set(['https://one.test/v3/auth/tokens']));
});

test('an answer picks the region too, and the window offers each region that has its own address', async () => {
  const env = environmentOf(just(REGIONS, { OS_REGION_NAME: 'north' }));
  expect((await ours(env, { OPENSTACK_REGION_NAME: 'south' })).url).toContain('//south');
  await expect(ours(env, { OPENSTACK_REGION_NAME: 'west' })).rejects.toThrow('no region called "west"');
  const found = await findAccounts({ ...env, OS_REGION_NAME: 'south' });
  expect(
    found.map(({ label, variables }) => [label, variables.OPENSTACK_AUTH_URL, variables.OPENSTACK_PASSWORD]),
  ).toEqual([
    ['Cloud "lab", region south', 'https://south.test/v3', 'other'],
    ['Cloud "lab", region north', 'https://north.test/v3', 'pw'],
  ]);
});

test.each(['trust_id', 'system_scope', 'cert', 'compute_endpoint_override', 'network_interface', 'image_region_name'])(
  '%s, which the provider would not follow, is refused by name',
  async (key) => {
    await expect(ours(environmentOf(just(plain('one', `${key}: internal`))))).rejects.toThrow(key);
  },
);

test('two merges in one map, which versions of PyYAML read differently, are refused', async () => {
  const twice = just(lab(`auth: {<<: {${at('one')}}, <<: {${at('two')}}}`));
  await expect(ours(environmentOf(twice))).rejects.toThrow('has "<<" twice');
});
