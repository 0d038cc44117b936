import type { FieldProblem } from '../../../shared/common/answers.ts';
import { SETTING_NAMES, SETTINGS, type SettingName, type SettingValues } from '../../../shared/common/settings.ts';
import { MASK } from '../../../shared/common/masking.ts';
import { repositoryUrl } from './image-repository.ts';
import { parseDuration } from '../../../shared/common/duration.ts';

const MAX_LENGTH = 4096;
const EXEMPTION = /^(\*|(\*?\.)?[\w.:[\]-]+(\/\d{1,3})?)$/;

type Rule = (value: string) => string | undefined;

const duration: Rule = (value) =>
  parseDuration(value) === undefined ? 'Give a duration such as 90s, 15m or 1h30m, of at most 24 days.' : undefined;

/** As with curl, a bare `host:port` is an HTTP proxy. */
export function proxyUrl(value: string): URL | null {
  return URL.parse(value.includes('://') ? value : `http://${value}`);
}

export function exemptionsIn(value: string): string[] {
  return value.split(/[\s,]+/).filter(Boolean);
}

/** A bare `%` passes as a URL, and then every client throws as it decodes the login. */
function hasDecodableLogin({ username, password }: URL): boolean {
  try {
    decodeURIComponent(`${username}:${password}`);
    return true;
  } catch {
    return false;
  }
}

// No message quotes the address, since it may hold a password.
const proxy: Rule = (value) => {
  const url = /\s/.test(value) ? null : proxyUrl(value);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== new URL('/', url).href || !hasDecodableLogin(url))
    return 'Give an address such as http://proxy.example.com:3128, with any special character in a password percent-encoded.';
  return url.password === MASK ? 'Type the password again: it is shown masked.' : undefined;
};

const exemptions: Rule = (value) => {
  const wrong = exemptionsIn(value).find((exemption) => !EXEMPTION.test(exemption));
  return wrong && `${JSON.stringify(wrong)} is not a host, a domain or an address range.`;
};

const repository: Rule = (value) => {
  try {
    repositoryUrl(value);
    return undefined;
  } catch {
    return 'Give a host and a lower-case path, with no scheme or tag, such as registry.example.com/team.';
  }
};

const store: Rule = (value) => {
  if (value === 'off') return undefined;
  const url = URL.parse(value);
  const isFit = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  return isFit
    ? undefined
    : 'Give "off", or an address such as https://charms.example.com with no user name or password.';
};

const RULES: Partial<Record<SettingName, Rule>> = {
  timeout: duration,
  'cloud-timeout': duration,
  proxy,
  'no-proxy': exemptions,
  'image-repository': repository,
  'charmhub-url': store,
};

function problemOf(name: SettingName, value: string): string | undefined {
  const { choices } = SETTINGS[name];
  if (value.length > MAX_LENGTH) return `Use at most ${MAX_LENGTH} characters.`;
  if (choices && !choices.includes(value)) return `Choose one of: ${choices.join(', ')}.`;
  return RULES[name]?.(value);
}

export function settingProblems(values: SettingValues): FieldProblem[] {
  return SETTING_NAMES.flatMap((field) => {
    const value = values[field];
    const message = value === undefined ? undefined : problemOf(field, value);
    return message ? [{ field, message }] : [];
  });
}
