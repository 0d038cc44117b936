import { ownValue } from '../../shared/common/maps.ts';
import { applicationOf, unitNameProblem } from '../../shared/common/models/names.ts';
import type { Membership } from '../relations/relation.ts';
import { newestOf, ROTATE_POLICIES, type SecretContent, secretUri } from '../secrets/secret.ts';
import type { SecretUpdate } from '../secrets/session.ts';
import { type FlagKinds, oneOf, UsageError } from './arguments.ts';
import type { Call, HookCommand } from './command.ts';
import { RELATION_FLAGS } from './relations.ts';
import { givenPairs } from './string-map.ts';

const KEY = /^[a-z](?:-?[a-z\d]){2,}$/;
const LIMITS = { keyLength: 253, contentBytes: 1_000_000, textLength: 4096 };
const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000 };

/** RFC 3339 (UTC if it has no zone) or a duration such as `1h30m`. The zero time gives `null`. */
export function parseExpiry(text: string, now: number): number | null {
  if (/^(\d{1,6}(\.\d+)?[hms]){1,3}$/.test(text))
    return text.split(/(?<=[hms])/).reduce((at, part) => at + parseFloat(part) * (UNIT_MS[part.slice(-1)] ?? 0), now);
  const [, local, zone = 'Z'] = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?)(Z|[+-]\d\d:\d\d)?$/.exec(text) ?? [];
  const time = local ? Date.parse(local + zone) : NaN;
  if (Number.isNaN(time)) throw new UsageError('--expire takes a time such as 2030-01-02T03:04:05Z, or such as 24h');
  return text.startsWith('0001-01-01T00:00:00') ? null : time;
}

async function contentOf(call: Call, pairs: string[]): Promise<SecretContent | undefined> {
  const content = new Map<string, Buffer>();
  for (const [written, value] of await givenPairs(call, pairs)) {
    const [, key = '', form] = /^(.*?)(?:#(file|base64))?$/s.exec(written) ?? [];
    if (key.length > LIMITS.keyLength || !KEY.test(key))
      throw new UsageError('a key has 3 to 253 lowercase letters, digits and inner hyphens, and starts with a letter');
    if (form === 'base64' && !/^[A-Za-z\d+/\s]*={0,2}$/.test(value.trim()))
      throw new UsageError(`the value of "${key}" is not base64`);
    content.set(key, form === 'file' ? await call.readFile(value) : Buffer.from(value, form ? 'base64' : 'utf8'));
  }
  if ([...content].reduce((bytes, [key, value]) => bytes + key.length + value.length, 0) > LIMITS.contentBytes)
    throw new Error("a secret's content is over 1 MB, which is the limit");
  return content.size > 0 ? Object.fromEntries([...content].map(([k, v]) => [k, v.toString('base64')])) : undefined;
}

async function updateOf(call: Call, pairs: string[]): Promise<SecretUpdate> {
  const [label, description, rotate, expire] = ['label', 'description', 'rotate', 'expire'].map((name) => {
    const text = call.values.get(name);
    if (text && text.length > LIMITS.textLength)
      throw new UsageError(`--${name} is over ${LIMITS.textLength} characters`);
    return text;
  });
  return {
    label,
    description,
    rotate: rotate ? oneOf('rotate policy', rotate, ROTATE_POLICIES) : undefined,
    expiresAt: expire ? parseExpiry(expire, call.context.host.clock.now()) : undefined,
    content: await contentOf(call, pairs),
  };
}

function requireUriOrLabel({ positionals: [uri], values }: Call): [string | undefined, string | undefined] {
  if (!uri && !values.get('label')) throw new UsageError("give the secret's id or --label");
  return [uri, values.get('label')];
}

function timeText(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString().replace(/\.\d+/, '');
}

const WRITE_USAGE =
  '[--label <l>] [--description <d>] [--expire <time>] [--rotate <policy>] <key>[#file|#base64]=<value> ...';
const WRITE_FLAGS: FlagKinds = {
  label: 'value',
  description: 'value',
  expire: 'value',
  rotate: 'value',
  owner: 'value',
  file: 'value',
};

/** Not "relation not found", which `ops` would take for a missing secret. */
async function relationToShareOver({ context, values }: Call): Promise<Membership | undefined> {
  const id = values.get('relation') ?? context.relation?.id.toString();
  const relation = id === undefined ? undefined : (await context.relations()).find(id);
  if (id !== undefined && !relation) throw new Error('the unit is in no such relation');
  return relation;
}

export const SECRET_COMMANDS = {
  'secret-add': {
    usage: `[--owner application|unit] ${WRITE_USAGE}`,
    flags: WRITE_FLAGS,
    takes: [0, Infinity],
    async run(call) {
      const { context, values, positionals } = call;
      const { host, application } = context;
      const ofUnit = oneOf('owner', values.get('owner') ?? 'application', ['application', 'unit']) === 'unit';
      if (!ofUnit) await context.requireLeader();
      const update = await updateOf(call, positionals);
      if (!update.content) throw new UsageError('a secret needs at least one key and value');
      const secret = await (await context.secrets()).add(ofUnit ? host.unit : application.name, update);
      return secretUri(host.model.uuid, secret.id);
    },
  },
  'secret-set': {
    usage: `<id> ${WRITE_USAGE}`,
    flags: WRITE_FLAGS,
    takes: [1, Infinity],
    async run(call) {
      const [uri, ...pairs] = call.positionals;
      const secrets = await call.context.secrets();
      await secrets.update(secrets.findOwned(uri), await updateOf(call, pairs));
    },
  },
  'secret-get': {
    usage: '[<id>] [<key>[#base64]] [--label <l>] [--refresh] [--peek]',
    flags: { label: 'value', refresh: 'switch', peek: 'switch' },
    takes: [0, 2],
    async run(call) {
      const [uri, label] = requireUriOrLabel(call);
      const [refresh, peek] = [call.switches.has('refresh'), call.switches.has('peek')];
      if (refresh && peek) throw new UsageError('give --refresh or --peek, not both');
      const secrets = await call.context.secrets();
      const content = await secrets.read(secrets.find(uri, label), { label: uri && label, refresh, peek });
      const plain = (value: string): string => Buffer.from(value, 'base64').toString();
      const [key, form] = call.positionals[1]?.split('#') ?? [];
      if (!key) return Object.fromEntries(Object.entries(content).map(([name, value]) => [name, plain(value)]));
      const value = ownValue(content, key);
      if (value === undefined) throw new Error('the secret has no such key');
      return form === 'base64' ? value : plain(value);
    },
  },
  'secret-info-get': {
    usage: '<id> | --label <l>',
    flags: { label: 'value' },
    takes: [0, 1],
    async run(call) {
      const secrets = await call.context.secrets();
      const secret = secrets.findOwned(...requireUriOrLabel(call));
      const info = {
        revision: newestOf(secret),
        owner: secret.owner === call.context.host.unit ? 'unit' : 'application',
        label: secret.label || undefined,
        description: secret.description || undefined,
        expiry: timeText(secret.revisions.at(-1)?.expiresAt),
        rotation: secret.rotate === 'never' ? undefined : secret.rotate,
        // Juju schedules a new secret's rotation only when the hook commits.
        rotates: secrets.hasAdded(secret) ? undefined : timeText(secret.rotateAt),
      };
      return { [secret.id]: info };
    },
  },
  'secret-remove': {
    usage: '<id> [--revision <n>]',
    flags: { revision: 'value' },
    takes: [1, 1],
    async run({ context, positionals: [uri = ''], values }) {
      const revision = values.get('revision');
      if (revision !== undefined && !/^[1-9]\d*$/.test(revision)) throw new UsageError('--revision takes a number');
      const secrets = await context.secrets();
      if (secrets.hasRemoved(uri)) return;
      secrets.remove(secrets.findOwned(uri), revision ? Number(revision) : undefined);
    },
  },
  'secret-ids': {
    usage: '',
    takes: [0, 0],
    run: async ({ context }) =>
      (await context.secrets()).owned().map(({ id }) => secretUri(context.host.model.uuid, id)),
  },
  'secret-grant': {
    usage: '<id> [--relation <id>] [--unit <unit>]',
    flags: { ...RELATION_FLAGS, unit: 'value' },
    takes: [1, 1],
    async run(call) {
      const secrets = await call.context.secrets();
      const secret = secrets.findOwned(call.positionals[0]);
      const relation = await relationToShareOver(call);
      if (!relation) throw new UsageError('no relation id specified');
      const unit = call.values.get('unit');
      if (unit !== undefined && (unitNameProblem(unit) || applicationOf(unit) !== relation.remote))
        throw new Error(`--unit must name a unit of "${relation.remote}"`);
      secrets.grant(secret, relation.id, unit ?? relation.remote);
    },
  },
  'secret-revoke': {
    usage: '<id> [--relation <id>] [--app <application>] [--unit <unit>]',
    flags: { ...RELATION_FLAGS, unit: 'value', app: 'value', application: '--app' },
    takes: [1, 1],
    async run(call) {
      const { context, positionals, values } = call;
      const secrets = await context.secrets();
      const secret = secrets.findOwned(positionals[0]);
      const from = values.get('unit') ?? values.get('app');
      const relation = from && !values.has('relation') ? undefined : await relationToShareOver(call);
      if (!relation && !from) throw new UsageError('give --relation, --app or --unit');
      secrets.revoke(secret, relation?.id, from);
    },
  },
} satisfies Record<string, HookCommand>;
