// Where a profile's credentials come from and where its calls go, in botocore's order. It calls nothing.
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import type { Section } from './ini.ts';
import { endpointOf, isOn, type SharedFiles } from './shared-files.ts';
import type { AccessKey } from './sign-in.ts';

export interface Role {
  RoleArn: string;
  RoleSessionName: string | undefined;
}

export interface SingleSignOn {
  ssoSession: string | undefined;
  ssoStartUrl: string;
  ssoRegion: string;
  ssoAccountId: string;
  ssoRoleName: string;
}

export type Origin =
  | { kind: 'access key'; key: AccessKey }
  | { kind: 'environment' }
  | { kind: 'role'; role: Role & { ExternalId?: string; DurationSeconds?: number }; source: Origin }
  | { kind: 'web identity'; role: Role; tokenFile: string }
  | { kind: 'single sign-on'; profile: string; settings: SingleSignOn }
  | { kind: 'console sign-in'; session: string }
  | { kind: 'credential process'; command: string };

interface Addresses {
  region: string | undefined;
  endpoint: string | undefined;
  useFipsEndpoint: boolean;
  useDualstackEndpoint: boolean;
}

const MAX_CHAIN = 20;
/** Those that Slipway or the controller calls, as a `services` section names them. */
const SERVICES =
  'ec2 elastic_load_balancing elastic_load_balancing_v2 iam resource_groups_tagging_api secrets_manager ssm sso sso_oidc sts';

class Profile {
  readonly name: string;
  readonly settings: Section;

  constructor(name: string, { profiles }: SharedFiles) {
    this.name = name;
    const settings = profiles.get(name);
    if (!settings) {
      const others = profiles.size > 0 ? ` (${[...profiles.keys()].join(', ')})` : '';
      throw this.invalid(
        'is not in your AWS config or credentials file',
        `Set AWS_PROFILE to a profile that is${others}, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.`,
      );
    }
    this.settings = settings;
  }

  has(...keys: string[]): boolean {
    return keys.some((key) => key in this.settings);
  }

  /** A setting that cannot hold a space or a quote. With one, the aws command and the controller would read it differently. */
  word(key: string, section = this.settings): string | undefined {
    if (/^["']/.test(section[key] ?? ''))
      throw this.invalid(
        `has quotes round its ${key}, which the aws command takes as part of the value`,
        'Remove them.',
      );
    if (!/\s/.test(section[key] ?? '')) return section[key];
    throw this.invalid(
      `has a remark or an indented line after its ${key}, which the aws command takes as part of the value`,
      'Put the remark on a line of its own, and indent all of the settings alike.',
    );
  }

  required(key: string, section = this.settings): string {
    const value = this.word(key, section);
    if (value) return value;
    throw this.invalid(`lacks ${key}`, `Add it, or set the profile up again with \`aws configure\`.`);
  }

  invalid(why: string, remedy = 'Correct the profile and try again.'): SlipwayError {
    return new SlipwayError('aws-credentials', `The AWS profile "${this.name}" ${why}.`, { remedy });
  }
}

function keyIn(section: Section | undefined, profile: Profile): Origin | undefined {
  if (section?.aws_access_key_id === undefined) return undefined;
  const sessionToken = profile.word('aws_security_token', section) ?? profile.word('aws_session_token', section);
  const key = {
    accessKeyId: profile.required('aws_access_key_id', section),
    secretAccessKey: profile.required('aws_secret_access_key', section),
    ...(sessionToken && { sessionToken }),
  };
  return { kind: 'access key', key };
}

function roleIn(profile: Profile): Role {
  return { RoleArn: profile.required('role_arn'), RoleSessionName: profile.word('role_session_name') };
}

function singleSignOn(profile: Profile, { ssoSessions }: SharedFiles): Origin {
  const ssoSession = profile.settings.sso_session;
  const session = ssoSession === undefined ? {} : ssoSessions.get(ssoSession);
  if (!session) throw profile.invalid(`names the sso-session "${ssoSession}", which is not in your AWS config file`);
  const differing = Object.keys(session).find((key) => profile.has(key) && profile.settings[key] !== session[key]);
  if (differing) throw profile.invalid(`has another ${differing} than its sso-session`);
  const all = { ...profile.settings, ...session };
  const settings = {
    ssoSession,
    ssoStartUrl: profile.required('sso_start_url', all),
    ssoRegion: profile.required('sso_region', all),
    ssoAccountId: profile.required('sso_account_id', all),
    ssoRoleName: profile.required('sso_role_name', all),
  };
  return { kind: 'single sign-on', profile: profile.name, settings };
}

/** Leaving aside a role that it assumes with other credentials. */
function ownOrigin(profile: Profile, files: SharedFiles): Origin {
  const { web_identity_token_file: tokenFile, credential_process: command } = profile.settings;
  if (tokenFile) return { kind: 'web identity', role: roleIn(profile), tokenFile };
  if (profile.has('sso_role_name', 'sso_account_id')) return singleSignOn(profile, files);
  const key = keyIn(files.credentials.get(profile.name), profile);
  if (key) return key;
  if (profile.has('login_session')) return { kind: 'console sign-in', session: profile.required('login_session') };
  if (command !== undefined) return { kind: 'credential process', command };
  const last = keyIn(files.config.get(profile.name), profile);
  if (last) return last;
  if (profile.has('credential_source')) return namedSource(profile);
  throw profile.invalid('holds no credentials', `Run \`aws configure\` or \`aws configure sso\` for it.`);
}

function exportAdvice({ name }: Profile): string {
  return `Use another profile, or the access key from \`aws configure export-credentials --profile ${name}\`.`;
}

function namedSource(profile: Profile): Origin {
  if (!/^Environment$/i.test(profile.required('credential_source'))) {
    const why = 'takes its credentials from instance or container metadata, which Slipway never asks';
    throw profile.invalid(why, exportAdvice(profile));
  }
  if (!profile.has('role_arn')) throw profile.invalid('has a credential_source, but no role_arn');
  return { kind: 'environment' };
}

/** `above` are the profiles that take their credentials from this one, in turn. */
export function originOf(name: string, files: SharedFiles, above: string[] = []): Origin {
  const profile = new Profile(name, files);
  const hasKey = profile.has('aws_access_key_id', 'aws_secret_access_key');
  const isOwnSource = above.at(-1) === name && hasKey;
  if ((above.includes(name) && !isOwnSource) || above.length > MAX_CHAIN)
    throw profile.invalid(`is in a cycle of source_profile settings, or a chain of over ${MAX_CHAIN}`);
  const assumesRole = profile.has('role_arn') && !profile.has('web_identity_token_file');
  if (!assumesRole || (above.length > 0 && hasKey)) return ownOrigin(profile, files);

  const { source_profile: sourceName, duration_seconds: seconds = '' } = profile.settings;
  if (profile.has('source_profile') === profile.has('credential_source'))
    throw profile.invalid('has a role_arn, so it needs either source_profile or credential_source');
  if (profile.has('mfa_serial'))
    throw profile.invalid('needs an MFA code at each sign-in, which Slipway cannot ask for', exportAdvice(profile));
  if (sourceName !== undefined && !files.profiles.has(sourceName))
    throw profile.invalid(`has the source_profile "${sourceName}", which does not exist`);
  const role = {
    ...roleIn(profile),
    ExternalId: profile.word('external_id'),
    DurationSeconds: /^\d+$/.test(seconds) ? Number(seconds) : undefined,
  };
  const source = sourceName === undefined ? namedSource(profile) : originOf(sourceName, files, [...above, name]);
  return { kind: 'role', role, source };
}

/** The answers win over the profile. */
export function addressesOf(name: string, files: SharedFiles, given: Answers['variables']): Addresses {
  const profile = new Profile(name, files);
  const { settings } = profile;
  if (!given.AWS_ENDPOINT_URL && settings.services !== undefined && !isOn(settings.ignore_configured_endpoint_urls)) {
    const services = files.services.get(settings.services);
    if (!services) throw profile.invalid(`names the services "${settings.services}", which your AWS config file lacks`);
    const own = SERVICES.split(' ').find((service) => /^endpoint_url\s*=/m.test(services[service] ?? ''));
    if (own) {
      const why = `gives ${own} an address of its own, and a cluster has one address for all services`;
      throw profile.invalid(why, 'Set AWS_ENDPOINT_URL, or use a profile without "services".');
    }
  }
  const endpoint = given.AWS_ENDPOINT_URL ?? (endpointOf(settings) && profile.word('endpoint_url'));
  return {
    region: given.AWS_REGION ?? (profile.word('region') || undefined),
    endpoint,
    useFipsEndpoint: !endpoint && isOn(settings.use_fips_endpoint),
    useDualstackEndpoint: !endpoint && isOn(settings.use_dualstack_endpoint),
  };
}
