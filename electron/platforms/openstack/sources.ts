// Turns the account that the user already has, in whichever form, into answers.
import { InputError } from '../../../shared/errors.ts';
import { type FoundAccount, isAsked } from '../../../shared/platforms.ts';
import { readUserText } from '../../storage/user-files.ts';
import { ACCOUNT_QUESTIONS, AUTH_TYPES } from './account-questions.ts';
import { type CloudsFile, MAX_BYTES, parseClouds, readCloudsFile, type Settings } from './clouds-file.ts';

type Variables = Record<string, string>;

const PACKED = 'OPENSTACK_CLOUD_YAML_B64';
const USABLE_AUTH_TYPE = /^(v3)?(password|applicationcredential)$/;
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

function domainOf(owner: 'user' | 'project', settings: Settings): Record<string, string | undefined> {
  const [name, id] = [`${owner}_domain_name`, `${owner}_domain_id`];
  if (settings[name] || settings[id]) return {};
  return settings.domain_name
    ? { [name]: settings.domain_name }
    : { [id]: settings.domain_id ?? settings.default_domain };
}

function authTypeOf(settings: Settings): string {
  if (settings.auth_type && !USABLE_AUTH_TYPE.test(settings.auth_type)) {
    throw new InputError('unsupported-sign-in', `The provider cannot sign in to OpenStack by ${settings.auth_type}.`, {
      remedy: 'Make an application credential with `openstack application credential create`, and use that.',
    });
  }
  if (settings.auth_type?.endsWith('password')) return AUTH_TYPES.password;
  if (settings.application_credential_id) return AUTH_TYPES.id;
  return settings.application_credential_name ? AUTH_TYPES.name : AUTH_TYPES.password;
}

/** `settings.cacert` is the certificate itself. */
function answersOf(name: string | undefined, settings: Settings): Variables {
  const isUnchecked =
    /^(false|no|off)$/i.test(settings.verify ?? '') || /^(true|yes|on|1)$/i.test(settings.insecure ?? '');
  const all: Record<string, string | undefined> = {
    project_name: settings.tenant_name,
    project_id: settings.tenant_id,
    ...settings,
    ...domainOf('user', settings),
    ...domainOf('project', settings),
    cloud: name,
    auth_type: authTypeOf(settings),
    interface: (settings.interface ?? settings.endpoint_type)?.replace(/URL$/, ''),
    verify: isUnchecked ? 'false' : undefined,
  };
  const chosen = { OPENSTACK_AUTH_TYPE: all.auth_type ?? '' };
  return Object.fromEntries(
    ACCOUNT_QUESTIONS.flatMap((question) => {
      const value = all[question.variable.replace('OPENSTACK_', '').toLowerCase()];
      return value && isAsked(question, ACCOUNT_QUESTIONS, chosen) ? [[question.variable, value]] : [];
    }),
  );
}

async function withCertificate({ cacert, ...settings }: Settings): Promise<Settings> {
  return cacert ? { ...settings, cacert: await readUserText(cacert, 'a certificate', MAX_BYTES) } : settings;
}

function openrcSettings(env: NodeJS.ProcessEnv): Settings {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      name.startsWith('OS_') && value ? [[name.slice(3).toLowerCase(), value]] : [],
    ),
  );
}

/** As clusterctl's templates take it. The certificate comes beside it, and is a lone line break when there is none. */
function packedClouds(env: NodeJS.ProcessEnv): CloudsFile | undefined {
  if (!env[PACKED]) return undefined;
  const cacert = decoded(env.OPENSTACK_CLOUD_CACERT_B64).trim();
  const clouds = [...parseClouds(decoded(env[PACKED]), PACKED)];
  return { path: PACKED, clouds: new Map(clouds.map(([name, settings]) => [name, { ...settings, cacert }])) };
}

async function cloudAnswers({ path, clouds }: CloudsFile, name: string, env: NodeJS.ProcessEnv): Promise<Variables> {
  const own = clouds.get(name) ?? {};
  // A dashboard's clouds.yaml has no password. One in OS_PASSWORD is for it, unless OS_AUTH_URL names another cloud.
  const lent = env.OS_PASSWORD && (env.OS_AUTH_URL || own.auth_url) === own.auth_url && { password: env.OS_PASSWORD };
  const settings = { ...lent, ...own };
  return answersOf(name, path === PACKED ? settings : await withCertificate(settings));
}

async function chosenAccount(known: Variables, env: NodeJS.ProcessEnv): Promise<Variables> {
  const packed = packedClouds(env);
  const onlyPacked = packed?.clouds.size === 1 ? [...packed.clouds.keys()][0] : undefined;
  const name = known.OPENSTACK_CLOUD ?? onlyPacked ?? env.OS_CLOUD;
  const file = packed ?? (name ? await readCloudsFile(env) : undefined);
  if (name && file?.clouds.has(name)) return cloudAnswers(file, name, env);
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
  return env.OS_AUTH_URL ? answersOf(undefined, await withCertificate(openrcSettings(env))) : {};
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

export async function findAccounts(env: NodeJS.ProcessEnv): Promise<FoundAccount[]> {
  const files = [packedClouds(env), await readCloudsFile(env)].filter((file) => file !== undefined);
  const named = files.flatMap((file) =>
    [...file.clouds.keys()].map(async (name) => ({
      label: `Cloud "${name}"`,
      source: file.path === PACKED ? `the environment (${PACKED})` : file.path,
      variables: await cloudAnswers(file, name, env),
    })),
  );
  const openrc = async (): Promise<FoundAccount> => ({
    label: [env.OS_USERNAME, URL.parse(env.OS_AUTH_URL ?? '')?.host].filter(Boolean).join(' on '),
    source: 'the environment (OS_*)',
    variables: answersOf(undefined, await withCertificate(openrcSettings(env))),
  });
  // One that cannot be used must not hide the others. Naming it in OPENSTACK_CLOUD says what is wrong with it.
  const outcomes = await Promise.allSettled([...named, ...(env.OS_AUTH_URL ? [openrc()] : [])]);
  return outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
}
