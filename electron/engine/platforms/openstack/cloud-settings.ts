// What one cloud's settings mean in one region, by openstacksdk's rules.
import { InputError } from '../../../../shared/common/errors.ts';
import { type Fields, isFields, ownValue } from '../../../../shared/common/maps.ts';
import { fieldsIn, type WrittenCloud } from './clouds-file.ts';

/** Each under its one name, with those of `auth` brought to the top. */
export type Settings = Partial<Record<string, string>>;

const USABLE_AUTH_TYPE = /^(v3)?(password|applicationcredential)$/;
const CREDENTIAL = ['id', 'name', 'secret'].map((part) => `application_credential_${part}`);
/** With any of these, OpenStack's tools sign in as someone else, or in another way, than the provider can. */
const OTHER_SIGN_IN = ['trust_id', 'system_scope', 'cert'];
/** Of the services that a cluster uses. */
const FOR_ONE_SERVICE =
  /^(?:identity|compute|image|network|load_balancer|block_storage|volume(?:v3)?)_(endpoint(?:_override|_type)?|interface|region_name)$/;
const USE_A_CREDENTIAL = 'Make an application credential with `openstack application credential create`, and use that.';

function invalid({ title }: WrittenCloud, why: string, remedy: string): InputError {
  return new InputError('clouds-file-invalid', `${title} ${why}.`, { remedy });
}

function textOf(cloud: WrittenCloud, key: string, value: unknown): string | undefined {
  if (value == null || typeof value === 'string') return value || undefined;
  throw invalid(
    cloud,
    `has a "${key}" that YAML does not read as the text that is written`,
    'Put the value in quotes.',
  );
}

function underscored(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.replaceAll('-', '_'), value]));
}

/** Each region's own settings, by its name. The first is the default. */
export function regionsOf(cloud: WrittenCloud): Map<string, Fields> {
  const own = underscored(cloud.own);
  const { regions, region_name: names } = 'regions' in own || 'region_name' in own ? own : (cloud.profile ?? {});
  const list = regions ?? (Array.isArray(names) ? names : textOf(cloud, 'region_name', names)?.split(',')) ?? [];
  const remedy = 'Write a list, in which each is a name, or has only "name" and "values".';
  if (!Array.isArray(list)) throw invalid(cloud, 'has "regions" that are not a list', remedy);
  const entries = list.map((region: unknown): [string, Fields] => {
    const { name, values: _values, ...others } = isFields(region) ? region : { name: region, values: {} };
    const text = textOf(cloud, 'regions', name);
    if (!text || Object.keys(others).length > 0) throw invalid(cloud, 'has a region that cannot be read', remedy);
    return [text, Object.fromEntries(Object.entries(fieldsIn(region, 'values')).filter(([, value]) => value !== null))];
  });
  return new Map(entries.map(([name]) => entries.find(([first]) => first === name) ?? [name, {}]));
}

/** A cloud's profile, its own settings and a region's, of which each later one wins. */
class Layers {
  readonly top: Fields;
  readonly auth: Fields;
  readonly #cloud: WrittenCloud;

  constructor(cloud: WrittenCloud, region: string | undefined) {
    const regions = regionsOf(cloud);
    const name = region ?? [...regions.keys()][0];
    const layers = [cloud.profile ?? {}, cloud.own, regions.get(name ?? '') ?? {}];
    const flat = (maps: Fields[]): Fields =>
      Object.fromEntries(maps.flatMap((map) => Object.entries(underscored(map))));
    this.#cloud = cloud;
    this.top = flat([...layers, { region_name: name }]);
    this.auth = flat(layers.map((layer) => fieldsIn(layer, 'auth')));
  }

  option(key: string): string | undefined {
    return textOf(this.#cloud, key, ownValue(this.top, key));
  }

  /** For who signs in, `auth` wins. */
  login(...keys: string[]): string | undefined {
    const values = [this.auth, this.top].flatMap((map) => keys.map((key) => [key, map[key]] as const));
    const found = values.find(([, value]) => value != null && value !== '');
    return found && textOf(this.#cloud, ...found);
  }

  /** For projects and domains, the level above `auth` wins. */
  scope(...keys: string[]): string | undefined {
    const values = keys.flatMap((key) => [this.top, this.auth].map((map) => [key, map[key]] as const));
    const found = values.find(([, value]) => value != null);
    return found && textOf(this.#cloud, ...found);
  }

  /** With `{region_name}` and the like filled in. */
  filled(text: string | undefined): string | undefined {
    return text?.replaceAll(/\{(\w+)\}/g, (hole, key: string) => {
      const value = this.option(key);
      if (value === undefined) throw invalid(this.#cloud, `uses ${hole}, but has no "${key}"`, `Give it a "${key}".`);
      return value;
    });
  }
}

function domainOf(owner: 'user' | 'project', layers: Layers): Settings {
  const [id, name] = ['id', 'name'].map(
    (part) =>
      layers.scope(`${owner}_domain_${part}`) ??
      layers.scope(`domain_${part}`) ??
      layers.login(`default_domain_${part}`),
  );
  return {
    [`${owner}_domain_id`]: id ?? (name ? undefined : layers.option('default_domain')),
    [`${owner}_domain_name`]: name,
  };
}

/** `verify` may also be the path of a CA certificate. */
function trustOf(layers: Layers): Settings {
  const [verify, insecure] = [layers.top.verify, layers.top.insecure].map((value) =>
    typeof value === 'boolean' || typeof value === 'string' ? String(value) : '',
  ) as [string, string];
  if (/^false$/i.test(verify) || /^true$/i.test(insecure)) return { verify: 'false' };
  return { cacert: layers.filled(layers.option('cacert') ?? (/^(true|\d*)$/i.test(verify) ? undefined : verify)) };
}

function refuseUnusable(cloud: WrittenCloud, layers: Layers, settings: Settings): void {
  const { auth_type: type, auth_url: url } = settings;
  const way = type && !USABLE_AUTH_TYPE.test(type) ? type : OTHER_SIGN_IN.find((key) => layers.login(key));
  if (way) {
    const message = `The provider cannot sign in to OpenStack by ${way}.`;
    throw new InputError('unsupported-sign-in', message, { remedy: USE_A_CREDENTIAL });
  }
  const profile = layers.option('profile') ?? layers.option('cloud');
  if (profile && !cloud.profile && !url) {
    const why = `takes its address from the profile "${profile}", which is not in clouds-public.yaml`;
    throw invalid(cloud, why, 'Give it the auth_url and region_name that `openstack configuration show` prints.');
  }
  for (const key of Object.keys(layers.top)) {
    const kind = FOR_ONE_SERVICE.exec(key)?.[1];
    const value = kind && layers.option(key)?.replace(/URL$/, '');
    const common = kind === 'region_name' ? settings.region_name : (settings.interface ?? 'public');
    if (value && value !== common) {
      const why = `has "${key}", and the provider takes every service from the catalog, in one region and by one interface`;
      throw invalid(cloud, why, `Use a cloud without "${key}".`);
    }
  }
}

/** Without a region, in the cloud's first. What the provider could not follow is refused. */
export function settingsOf(cloud: WrittenCloud, region?: string): Settings {
  const layers = new Layers(cloud, region);
  const settings: Settings = {
    ...Object.fromEntries(['user_id', 'password', ...CREDENTIAL].map((key) => [key, layers.login(key)])),
    auth_type: layers.option('auth_type'),
    auth_url: layers.filled(layers.login('auth_url')),
    username: layers.login('username', 'user_name'),
    project_id: layers.scope('project_id', 'tenant_id'),
    project_name: layers.scope('project_name', 'tenant_name'),
    ...domainOf('user', layers),
    ...domainOf('project', layers),
    region_name: layers.option('region_name'),
    interface: (layers.option('endpoint_type') ?? layers.option('interface'))?.replace(/URL$/, ''),
    ...trustOf(layers),
  };
  refuseUnusable(cloud, layers, settings);
  return settings;
}
