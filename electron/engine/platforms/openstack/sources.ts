// Turns the account that the user already has, in whichever form, into answers.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../../../shared/common/errors.ts';
import { type FoundAccount, isAsked } from '../../../../shared/common/platforms.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';
import { ACCOUNT_QUESTIONS, AUTH_TYPES } from './account-questions.ts';
import { regionsOf, type Settings, settingsOf } from './cloud-settings.ts';
import { type Cloud, type CloudsFile, MAX_BYTES, parseClouds, readCloudsFile } from './clouds-file.ts';

type Variables = Record<string, string>;

const PACKED = 'OPENSTACK_CLOUD_YAML_B64';
/** Answers that say whose credentials these are. */
const WHO = ['USERNAME', 'USER_ID', 'APPLICATION_CREDENTIAL_ID', 'APPLICATION_CREDENTIAL_NAME'].map(
  (one) => `OPENSTACK_${one}`,
);
/** Each pair names one thing, so an answer for either leaves no room for the other. */
const NAME_OR_ID = [
  ['USERNAME', 'USER_ID'],
  ...['PROJECT', 'USER_DOMAIN', 'PROJECT_DOMAIN'].map((thing) => [`${thing}_NAME`, `${thing}_ID`]),
].map((pair) => pair.map((one) => `OPENSTACK_${one}`));

const decoded = (base64 = ''): string => Buffer.from(base64, 'base64').toString();

function authTypeOf({ auth_type: type, ...settings }: Settings): string {
  if (type?.endsWith('password')) return AUTH_TYPES.password;
  if (settings.application_credential_id) return AUTH_TYPES.id;
  if (settings.application_credential_name) return AUTH_TYPES.name;
  return type ? AUTH_TYPES.id : AUTH_TYPES.password;
}

/** `settings.cacert` is the certificate itself. */
function answersOf(name: string | undefined, settings: Settings): Variables {
  const all: Settings = { ...settings, cloud: name, auth_type: authTypeOf(settings) };
  const chosen = { OPENSTACK_AUTH_TYPE: all.auth_type ?? '' };
  return Object.fromEntries(
    ACCOUNT_QUESTIONS.flatMap((question) => {
      const value = all[question.variable.replace('OPENSTACK_', '').toLowerCase()];
      return value && isAsked(question, ACCOUNT_QUESTIONS, chosen) ? [[question.variable, value]] : [];
    }),
  );
}

/** OpenStack's tools start a relative path at the current folder. Where they would fail, the one beside `file` does. */
async function withCertificate(
  { cacert, ...settings }: Settings,
  env: NodeJS.ProcessEnv,
  file = '',
): Promise<Settings> {
  if (!cacert) return settings;
  const named = cacert.replace(/^~(?=\/)/, () => env.HOME ?? homedir());
  const path = existsSync(named) ? named : resolve(dirname(file), named);
  return { ...settings, cacert: await readUserText(path, 'a certificate', MAX_BYTES) };
}

async function openrcAnswers(env: NodeJS.ProcessEnv): Promise<Variables> {
  const given = Object.entries(env).filter(([name, value]) => name.startsWith('OS_') && value);
  const own = Object.fromEntries(given.map(([name, value]) => [name.slice(3).toLowerCase(), value]));
  return answersOf(undefined, await withCertificate(settingsOf({ title: 'The environment (OS_*)', own }), env));
}

/** As clusterctl's templates take it. */
function packedClouds(env: NodeJS.ProcessEnv): CloudsFile | undefined {
  return env[PACKED] ? parseClouds(decoded(env[PACKED]), PACKED) : undefined;
}

async function cloudAnswers(cloud: Cloud, region: string | undefined, env: NodeJS.ProcessEnv): Promise<Variables> {
  const own = settingsOf(cloud, region);
  // A dashboard's clouds.yaml has no password. One in OS_PASSWORD is for it, unless OS_AUTH_URL names another cloud.
  const lent = (env.OS_AUTH_URL || own.auth_url) === own.auth_url ? env.OS_PASSWORD : undefined;
  const settings = { ...own, password: own.password ?? lent };
  if (cloud.path !== PACKED) return answersOf(cloud.name, await withCertificate(settings, env, cloud.path));
  // The certificate comes beside a packed file, and is a lone line break when there is none.
  return answersOf(cloud.name, { ...settings, cacert: decoded(env.OPENSTACK_CLOUD_CACERT_B64).trim() });
}

/** A region that the cloud does not list is refused, unless it is an answer and no region has settings of its own. */
function chosenRegion(cloud: Cloud, known: Variables, env: NodeJS.ProcessEnv): string | undefined {
  const answer = known.OPENSTACK_REGION_NAME;
  const region = answer || (cloud.path === PACKED ? undefined : env.OS_REGION_NAME) || undefined;
  const regions = regionsOf(cloud);
  if (!region || regions.size === 0 || regions.has(region)) return region;
  if (answer && [...regions.values()].every((values) => Object.keys(values).length === 0)) return region;
  throw new InputError('unknown-region', `${cloud.title} has no region called ${JSON.stringify(region)}.`, {
    remedy: `Set ${answer ? 'OPENSTACK' : 'OS'}_REGION_NAME to one of: ${[...regions.keys()].join(', ')}.`,
  });
}

async function chosenAccount(known: Variables, env: NodeJS.ProcessEnv): Promise<Variables> {
  const packed = packedClouds(env);
  const onlyPacked = packed?.clouds.size === 1 ? [...packed.clouds.keys()][0] : undefined;
  // By this name, OpenStack's tools mean the OS_* variables.
  const selected = env.OS_CLOUD === (env.OS_CLOUD_NAME ?? 'envvars') ? undefined : env.OS_CLOUD;
  const name = known.OPENSTACK_CLOUD ?? onlyPacked ?? selected;
  const file = packed ?? (name ? await readCloudsFile(env) : undefined);
  const cloud = name && file?.clouds.get(name);
  if (cloud) return cloudAnswers(cloud, chosenRegion(cloud, known, env), env);
  if (!file && name && name === selected && !known.OPENSTACK_AUTH_URL) {
    throw new InputError('unknown-cloud', `OS_CLOUD names ${JSON.stringify(name)}, but there is no clouds.yaml.`, {
      remedy: 'Name the file in OS_CLIENT_CONFIG_FILE, or unset OS_CLOUD.',
    });
  }
  if (file && !known.OPENSTACK_AUTH_URL) {
    const names = [...file.clouds.keys()].join(', ');
    throw new InputError(
      'unknown-cloud',
      name
        ? `${file.path} has no cloud called ${JSON.stringify(name)}.`
        : `${file.path} does not hold exactly one cloud.`,
      {
        remedy: names
          ? `Set OPENSTACK_CLOUD to one of: ${names}.`
          : 'It must be a clouds.yaml, with a `clouds` section.',
      },
    );
  }
  return env.OS_AUTH_URL ? openrcAnswers(env) : {};
}

function isSameAccount(known: Variables, found: Variables): boolean {
  const inBoth = (variable: string): boolean => Boolean(known[variable] && found[variable]);
  const namesSomeone = (variables: Variables): boolean => WHO.some((variable) => variables[variable]);
  if (namesSomeone(known) && namesSomeone(found) && !WHO.some(inBoth)) return false;
  return ['OPENSTACK_AUTH_URL', ...WHO].filter(inBoth).every((variable) => known[variable] === found[variable]);
}

/** Nothing is taken from an account other than the one that the answers already name. */
export async function discover(known: Variables, env: NodeJS.ProcessEnv): Promise<Variables> {
  const found = await chosenAccount(known, env).catch((error: unknown): Variables => {
    // A broken file must not stand in the way of a cluster that has its own answers.
    if (known.OPENSTACK_AUTH_URL) return {};
    throw error;
  });
  if (!isSameAccount(known, found)) return {};
  const settled = NAME_OR_ID.filter((pair) => pair.some((variable) => known[variable])).flat();
  return Object.fromEntries(Object.entries(found).filter(([variable]) => !settled.includes(variable)));
}

/** One for each region where they differ in more than their names, since a form cannot follow a change of region. */
async function accountsOf(cloud: Cloud, env: NodeJS.ProcessEnv): Promise<FoundAccount[]> {
  const source = cloud.path === PACKED ? `the environment (${PACKED})` : cloud.path;
  const regions = [...regionsOf(cloud).keys()];
  const first = regions.length === 0 || regions.includes(env.OS_REGION_NAME ?? '') ? env.OS_REGION_NAME : undefined;
  const found: FoundAccount[] = [];
  for (const region of new Set([first || regions[0], ...regions])) {
    const variables = await cloudAnswers(cloud, region, env);
    found.push({ label: `Cloud "${cloud.name}", region ${region}`, source, variables });
  }
  const rest = ({ variables }: FoundAccount): string =>
    JSON.stringify({ ...variables, OPENSTACK_REGION_NAME: undefined });
  if (new Set(found.map(rest)).size > 1) return found;
  return found.slice(0, 1).map((one) => ({ ...one, label: `Cloud "${cloud.name}"` }));
}

export async function findAccounts(env: NodeJS.ProcessEnv): Promise<FoundAccount[]> {
  const files = [packedClouds(env), await readCloudsFile(env)].filter((file) => file !== undefined);
  const named = files.flatMap(({ clouds }) => [...clouds.values()].map((cloud) => accountsOf(cloud, env)));
  const openrc = async (): Promise<FoundAccount> => ({
    label: [env.OS_USERNAME, URL.parse(env.OS_AUTH_URL ?? '')?.host].filter(Boolean).join(' on '),
    source: 'the environment (OS_*)',
    variables: await openrcAnswers(env),
  });
  // One that cannot be used must not hide the others. Naming it in OPENSTACK_CLOUD says what is wrong with it.
  const outcomes = await Promise.allSettled([...named, ...(env.OS_AUTH_URL ? [openrc()] : [])]);
  return outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
}
