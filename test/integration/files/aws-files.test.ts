// Our reading of ~/.aws against botocore's. Both sign in at one server, whose keys spell out how they were asked for.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { testConnection } from '../../../electron/engine/answers/account.ts';
import { awsController } from '../../../electron/engine/platforms/aws/controller.ts';
import { aws } from '../../../electron/engine/platforms/aws/index.ts';
import { lastingKey } from '../../../electron/engine/platforms/aws/profiles.ts';
import { openSession } from '../../../electron/engine/platforms/aws/session.ts';
import { BOTOCORE } from '../../../scripts/setup/python-tools.ts';
import { askPython, writeUserFiles } from '../../support/clouds/own-readers.ts';
import { TestHome } from '../../support/home.ts';
import { startRecordingProxy } from '../../support/recording-proxy.ts';

const { signal } = new AbortController();
const LATER = '2099-01-01T00:00:00Z';
const home = new TestHome();
const userHome = home.file('user');

async function answer(request: IncomingMessage, response: ServerResponse) {
  const asked = new URLSearchParams((await textOf(request)) || request.url!.split('?')[1]);
  const { authorization = '', 'x-amz-sso_bearer_token': bearer } = request.headers;
  const told = ['RoleArn', 'ExternalId', 'DurationSeconds', 'WebIdentityToken', 'account_id', 'role_name'];
  const parts = [/Credential=([^/]*)/.exec(authorization)?.[1], bearer, ...told.map((name) => asked.get(name))];
  const id = `ASIA(${parts
    .filter(Boolean)
    .join('+')
    .replaceAll(/[^\w+()]/g, '_')})`;
  const action = asked.get('Action');
  const roleCredentials = { accessKeyId: id, secretAccessKey: 's', sessionToken: 't', expiration: Date.parse(LATER) };
  const fields = `<AccessKeyId>${id}</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>`;
  const result = `<${action}Result><Credentials>${fields}<Expiration>${LATER}</Expiration></Credentials></${action}Result>`;
  response.end(action ? `<${action}Response>${result}</${action}Response>` : JSON.stringify({ roleCredentials }));
}
const server = createServer((request, response) => void answer(request, response)).listen(0, '127.0.0.1');
await once(server, 'listening');
const AWS_ENDPOINT_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

afterAll(async () => {
  vi.unstubAllEnvs();
  server.close();
  await home[Symbol.asyncDispose]();
});

const START = 'https://sso.example.test/start#/';
for (const name of ['acme', 'Acme Works', START]) {
  const cached = `.aws/sso/cache/${createHash('sha1').update(name).digest('hex')}.json`;
  writeUserFiles(userHome, {
    [cached]: JSON.stringify({ accessToken: `for-${name.slice(0, 5)}`.trim(), expiresAt: LATER }),
  });
}
const print = `printf '{"Version":1,"AccessKeyId":"PROCESS%s","SecretAccessKey":"s"}' "$(printf '<%s>' "$@" | tr ' ' _)"`;
writeUserFiles(userHome, { 'my tool': print, token: 'from-the-file' });

const key = (id: string) => `aws_access_key_id = AKIA${id}\naws_secret_access_key = secret/${id}\n`;
const role = (source: string) => `role_arn = arn:aws:iam::111122223333:role/via\nsource_profile = ${source}\n`;
const SSO_ROLE = 'sso_account_id = 111122223333\nsso_role_name = Builder\n';
const PORTAL = `sso_start_url = ${START}\nsso_region = eu-west-1\n`;
const TOOL = `credential_process = sh "${userHome}/my tool"`;
const WEB = `role_arn = arn:aws:iam::111122223333:role/web\nweb_identity_token_file = ${userHome}/token\n`;

interface Files {
  config?: string;
  credentials?: string;
  profile?: string;
}

let folders = 0;
function environmentOf({ config, credentials, profile = 'work' }: Files) {
  const folder = writeUserFiles(join(userHome, String(++folders)), { config, credentials });
  return {
    PROFILE: profile,
    AWS_ENDPOINT_URL,
    AWS_CONFIG_FILE: `~/${folders}/config`,
    AWS_SHARED_CREDENTIALS_FILE: '${FOLDER}/credentials',
    FOLDER: folder,
    AWS_ACCESS_KEY_ID: 'AKIAENVIRONMENT',
    AWS_SECRET_ACCESS_KEY: 's',
  };
}

function answersIn(environment: ReturnType<typeof environmentOf>, more: Record<string, string> = { AWS_ENDPOINT_URL }) {
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ ...environment, HOME: userHome, SLIPWAY_CACHE: home.env.SLIPWAY_CACHE }))
    vi.stubEnv(name, value);
  const variables = { AWS_PROFILE: environment.PROFILE, ...more };
  return { ...aws.info.defaults, version: 1 as const, name: 'demo', platform: 'aws', variables };
}

/** Also insists that the controller, and a backup, are handed the key that our own calls sign with. */
async function ours(environment: ReturnType<typeof environmentOf>) {
  const answers = answersIn(environment);
  const session = await openSession(answers, signal);
  const { accessKeyId, secretAccessKey, sessionToken = null } = await session.credentials();
  const handed = await awsController({ folder: userHome, purpose: 'build', answers }).files!(signal);
  expect(JSON.parse(handed['aws-credentials.json'])).toMatchObject({ AccessKeyId: accessKeyId });
  expect([undefined, accessKeyId]).toContain((await lastingKey(environment.PROFILE))?.key.accessKeyId);
  return { accessKeyId, secretAccessKey, sessionToken, region: session.region };
}

/** Returns the key of each that both sign in with. */
async function agree(cases: Files[]) {
  const environments = cases.map(environmentOf);
  const theirs = await askPython(BOTOCORE, userHome, environments);
  const keys: (string | undefined)[] = [];
  for (const [index, environment] of environments.entries()) {
    const got = await ours(environment).catch((error) => ({ error }));
    const about = `${JSON.stringify(cases[index], undefined, 1)}\nbotocore: ${JSON.stringify(theirs[index])}`;
    if ('error' in got) {
      expect(got.error, about).toMatchObject({
        code: expect.stringMatching(/^(aws-credentials|aws-file-invalid|unusable-file)$/),
      });
      expect(got.error.message).not.toContain('secret/');
      // botocore goes on with such a value, for AWS to refuse.
      if (!got.error.message.includes('takes as part of the value'))
        expect(theirs[index], about).toHaveProperty('error');
    } else expect(got, about).toEqual(theirs[index]);
    keys.push('error' in got ? undefined : got.accessKeyId);
  }
  return keys;
}

test('files as people and the aws command write them sign in as botocore does', async () => {
  const [work, customer] = [key('WORK'), key('CUSTOMER')];
  const cases: [wanted: string | undefined, Files][] = [
    ...['[customer]# theirs', '[customer];x', '[customer] theirs', '[a customer]', '[clïent]'].map(
      (header): [string, Files] => ['AKIAWORK', { credentials: `[work]\n${work}\n${header}\n${customer}` }],
    ),
    ['AKIAWORK', { config: `[profile 'my work']\n${work}`, profile: 'my work' }],
    ['AKIAWORK', { config: `[profile  "it's"]\n${work}`, profile: "it's" }],
    ['AKIAWORK', { credentials: '[work]\r\n  AWS_ACCESS_KEY_ID: AKIAWORK\r\n  Aws_Secret_Access_Key=a#b;c\r\n' }],
    ['AKIAWORK', { config: `[profile work] # main\n; note\ns3 =\n  aws_access_key_id = AKIANESTED\n${work}` }],
    ['AKIAWORK', { credentials: `[DEFAULT]\n${work}[work]\nregion = ap-south-1\n` }],
    ['AKIAWORK', { config: `[default]\n${customer}[profile default]\n${work}`, profile: 'default' }],
    ['AKIAWORK', { config: `[profile work]\n${customer}aws_session_token = t`, credentials: `[work]\n${work}` }],
    ['AKIAWORK', { config: `[profile work]\n${TOOL}`, credentials: `[work]\n${work}aws_security_token = old` }],
    ['PROCESS<a_b><$x><#;*>', { config: `[profile work]\n${work}${TOOL} 'a b' $x #;*` }],
    [
      'ASIA(for_Acme+111122223333+Builder)',
      {
        config: `[profile work]\nsso_session = Acme Works\n${SSO_ROLE}[sso-session 'Acme Works']\n${PORTAL}`,
        credentials: `[work]\n${customer}`,
      },
    ],
    ['ASIA(for_https+111122223333+Builder)', { config: `[profile work]\n${SSO_ROLE}${PORTAL}` }],
    ['ASIA(AKIAWORK+arn_aws_iam__111122223333_role_via)', { config: `[profile work]\n${work}${role('work')}` }],
    ['ASIA(arn_aws_iam__111122223333_role_web+from_the_file)', { config: `[profile work]\n${work}${WEB}` }],
    [undefined, { credentials: `[work]\n${work.replace('AKIAWORK', '"AKIAWORK"')}` }],
    [undefined, { config: `[work]\n${work}` }],
    [undefined, { credentials: `[profile work]\n${work}` }],
    [undefined, { credentials: `[work]\n${work}[work]\n${customer}` }],
    [undefined, { credentials: `[work]\n${work}${customer}` }],
    [undefined, { credentials: `[work]\n${work}[customer\n${customer}` }],
    [undefined, { credentials: `[work]\n${work}  [customer]\n  ${customer.replace('\n', '\n  ')}` }],
    [undefined, { config: '[profile work]\naws_secret_access_key = s', credentials: '[work]\naws_access_key_id = A' }],
  ];
  expect(await agree(cases.map(([, files]) => files))).toEqual(cases.map(([wanted]) => wanted));
});

test('generated files sign in as botocore does, or are refused where it fails', async () => {
  const rarely = <Value>(usual: Value, ...others: Value[]) =>
    fc.oneof({ arbitrary: fc.constant(usual), weight: 12 }, fc.constantFrom(...others));
  const ways = (id: string) => [
    key(id),
    `${key(`${id}2`).replace('AKIA', 'ASIA')}aws_session_token = t\n`,
    role('base'),
    `${role('my base')}external_id = x1\nduration_seconds = 1200\n`,
    role('work'),
    'role_arn = arn:aws:iam::111122223333:role/env\ncredential_source = Environment\n',
    `sso_session = acme\n${SSO_ROLE}`,
    SSO_ROLE + PORTAL,
    `${TOOL} ${id} a\\ b\n`,
    WEB,
    'region = ap-south-1\n',
    's3 =\n  region = nested\n',
  ];
  const style = fc.record({
    upper: fc.boolean(),
    equals: fc.constantFrom(' = ', '=', ': ', '\t=  '),
    indent: rarely('', '  ', '\t'),
    afterHeader: fc.constantFrom('', '', '# note', ' ; note', ' text'),
    between: fc.constantFrom('', '\n', '# a = b\n', '  ; [x]\n'),
    tail: rarely('', ' # note', '\n  more', '\nstray'),
  });
  const section = (header: fc.Arbitrary<string>, id: string) =>
    fc
      .tuple(header, fc.shuffledSubarray(ways(id), { minLength: 1, maxLength: 2 }), style)
      .map(([name, chosen, how]) => {
        const lines = chosen.join('').trimEnd().split('\n');
        const styled = lines.map((line) =>
          line.replace(/^(\w+) = /, (_, word) => (how.upper ? word.toUpperCase() : word) + how.equals),
        );
        return `[${name}]${how.afterHeader}\n${styled.map((line) => how.indent + line).join(`\n${how.between}`)}${how.tail}\n`;
      });
  const some = (...sections: fc.Arbitrary<string>[]) =>
    fc
      .tuple(...sections)
      .chain((all) => fc.shuffledSubarray(all, { minLength: all.length - 1 }))
      .map((chosen) => chosen.join('\n'));
  const files = fc.record({
    config: some(
      section(fc.constantFrom('profile work', "profile 'work'", 'profile  "work" ', 'profiles work'), 'CW'),
      section(rarely('profile base', 'base'), 'CB'),
      section(rarely("profile 'my base'", 'profile my\\ base', 'profile my base'), 'CM'),
      fc.constant(`[sso-session acme]\n${PORTAL}`),
    ),
    credentials: fc.option(
      some(section(rarely('work', 'DEFAULT', ' work '), 'KW'), section(fc.constant('base'), 'KB')),
      {
        nil: undefined,
        freq: 2,
      },
    ),
  });
  const keys = await agree(await fc.sample(files, { seed: 12, numRuns: 150 }));
  expect(keys.filter(Boolean).length).toBeGreaterThan(40);
  expect(new Set(keys).size).toBeGreaterThan(12);
});

test('an address that cannot be followed is refused, and the controller is told of those that can', async () => {
  const sessionOf = (settings: string) => {
    const answers = answersIn(environmentOf({ config: `[profile work]\n${key('WORK')}${settings}` }), {});
    return awsController({ folder: userHome, purpose: 'build', answers }).files!(signal);
  };
  const services = (name: string) =>
    `services = lab\n[services lab]\n${name} =\n  endpoint_url = ${AWS_ENDPOINT_URL}\n`;
  await expect(sessionOf(services('ec2'))).rejects.toThrow('gives ec2 an address of its own');
  await expect(sessionOf('region = eu-west-1\n  aws_access_key_id = AKIAOTHER')).rejects.toThrow('after its region');
  expect((await sessionOf(services('s3')))['aws-config']).not.toContain('endpoint');
  const ignored = `endpoint_url = ${AWS_ENDPOINT_URL}\nignore_configured_endpoint_urls = True\nuse_fips_endpoint = true`;
  expect((await sessionOf(ignored))['aws-config']).toMatch(/json\nuse_fips_endpoint = true\n$/);
});

test('a profile’s ca_bundle is trusted by our own calls, and handed to the controller', async () => {
  await using recorder = await startRecordingProxy();
  const config = `[profile work]\n${key('WORK')}endpoint_url = ${recorder.origin}\nca_bundle = ${recorder.caFile}`;
  const answers = answersIn(environmentOf({ config }), {});
  await expect(testConnection(answers, signal)).rejects.toMatchObject({ code: 'aws-failed' });
  expect(recorder.requests[0].headers.authorization).toContain('Credential=AKIAWORK/');
  const handed = await awsController({ folder: userHome, purpose: 'build', answers }).files!(signal);
  expect(handed[/^ca_bundle = (.+)$/m.exec(handed['aws-config'])![1]]).toBe(recorder.ca);
});

test('the built command line signs in with what `aws sso login` and `aws login` leave', async () => {
  const roleCredentials = {
    accessKeyId: 'ASIASSO',
    secretAccessKey: 's',
    sessionToken: 't',
    expiration: Date.parse(LATER),
  };
  await using recorder = await startRecordingProxy(({ url }) =>
    url.pathname.startsWith('/federation') ? { body: { roleCredentials } } : undefined,
  );
  const session = 'arn:aws:iam::111122223333:user/ann';
  const accessToken = { ...roleCredentials, accessKeyId: 'ASIACONSOLE', accountId: '111122223333', expiresAt: LATER };
  writeUserFiles(userHome, {
    [`.aws/login/cache/${createHash('sha256').update(session).digest('hex')}.json`]: JSON.stringify({
      accessToken,
      clientId: 'c',
      refreshToken: 'r',
      dpopKey: 'k',
    }),
    '.aws/config': `[profile 'by sso']\nsso_session = Acme Works\n${SSO_ROLE}[sso-session 'Acme Works']\n${PORTAL}[profile console]\nlogin_session = ${session}`,
  });
  for (const name of Object.keys(home.env)) if (name.startsWith('AWS_')) delete home.env[name];
  Object.assign(home.env, {
    HOME: userHome,
    AWS_ENDPOINT_URL: recorder.origin,
    AWS_CA_BUNDLE: recorder.caFile,
    AWS_REGION: 'eu-west-1',
  });
  for (const [profile, id] of [
    ['by sso', 'ASIASSO'],
    ['console', 'ASIACONSOLE'],
  ]) {
    const { stderr } = await home.run('cluster', 'create', 'c', '--platform=aws', `--set=AWS_PROFILE=${profile}`);
    expect(recorder.requests.at(-1)?.headers.authorization, stderr).toContain(`Credential=${id}/`);
  }
});
