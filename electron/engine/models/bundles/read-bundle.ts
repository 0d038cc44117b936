// A bundle file, in the form that Juju has for Kubernetes. Nothing here needs a charm or a cluster.
import { dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { InputError } from '../../../../shared/common/errors.ts';
import { type EndpointRef, parseEndpointRef } from '../../../../shared/common/models/endpoints.ts';
import { mapValues, ownValue } from '../../../../shared/common/maps.ts';
import { checkName } from '../../../../shared/common/models/names.ts';
import { parseStorage } from '../../../../shared/common/models/storage-choices.ts';
import type { RequestBody } from '../../../../shared/common/requests.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import { parseDuration } from '../../../../shared/common/duration.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';
import { CharmYaml, MAX_YAML_BYTES, valueAt } from '../charms/charm-yaml.ts';
import { Count, Flag, Key, text } from '../charms/fields.ts';
import { bundleFile } from './is-bundle.ts';

const MAX_APPLICATIONS = 100;
const OVERLAY =
  'A second YAML document is an overlay, which Slipway does not apply. Move what you need of it into the first, and delete it.';

const Settings = z.nullish(z.record(Key, text));
const Application = z.object({
  charm: z.string().check(z.minLength(1, 'has no value')),
  channel: text,
  revision: z.nullish(Count),
  scale: z.nullish(Count),
  num_units: z.nullish(Count),
  options: Settings,
  resources: Settings,
  storage: Settings,
  trust: z.nullish(Flag),
  'base-image': text,
  'update-status-interval': text,
  'retry-hooks': z.nullish(Flag),
});
const Top = z.object({
  description: text,
  bundle: z.nullish(z.literal('kubernetes')),
  applications: z.record(Key, z.unknown()),
  relations: z.nullish(z.array(z.array(z.string()).check(z.length(2, 'must name two endpoints')))),
});

interface Keys {
  read: string[];
  /** Keys that only describe the bundle, or hold YAML anchors. */
  remarks: string[];
  /** Juju acts on these keys, so the user is told that Slipway does not. */
  idle: string[];
  /** Keys that cannot be ignored without changing what the bundle means, each with the reason. */
  refused: Record<string, string>;
}
const TOP_KEYS: Keys = {
  read: Object.keys(Top.shape),
  remarks: ['name', 'type', 'summary', 'docs', 'issues', 'source', 'website', 'tags', 'variables'],
  idle: ['series', 'default-base'],
  refused: { machines: 'is for machines, and Slipway deploys to Kubernetes', saas: 'needs relations between models' },
};
const APPLICATION_KEYS: Keys = {
  read: Object.keys(Application.shape),
  remarks: ['annotations'],
  idle: [
    'base',
    'series',
    'constraints',
    'to',
    'placement',
    'bindings',
    'devices',
    'expose',
    'exposed-endpoints',
    'offers',
  ],
  refused: {},
};

export type BundleApplication = Omit<RequestBody<'deploy'>, 'operation'> & {
  name: string;
  units: number;
  trust: boolean;
};
type Path = readonly (string | number)[];

export interface Bundle {
  /** Where its relative paths start. */
  directory: string;
  description: string;
  applications: BundleApplication[];
  relations: [EndpointRef, EndpointRef][];
  notes: string[];
  /** Adds the file and line of `path` to an InputError. */
  blame: (path: Path, error: unknown) => unknown;
}

function given(settings: z.infer<typeof Settings>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(settings ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
}

function blame(yaml: CharmYaml, path: Path, error: unknown): unknown {
  if (!(error instanceof InputError)) return error;
  const { message } = yaml.refusal(path, `cannot be used: ${error.message.replace(/\.$/, '')}`);
  return new InputError(error.code, message.replace(/\?\.$/, '?'), { remedy: error.remedy, cause: error });
}

function at<Value>(yaml: CharmYaml, path: Path, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw blame(yaml, path, error);
  }
}

/** The tools that generate bundles keep their own notes under such keys. */
function isRemark(key: string): boolean {
  return key.startsWith('_');
}

/** Refuses a key that is not known, and returns those that have no effect. */
function checkKeys(yaml: CharmYaml, path: Path, { read, remarks, idle, refused }: Keys): string[] {
  const written = yaml.read(z.record(z.string(), z.unknown()), path);
  for (const [key, value] of Object.entries(written)) {
    if ([...read, ...remarks, ...idle].includes(key) || key.startsWith('x-') || isRemark(key)) continue;
    if (Object.hasOwn(refused, key) && Object.keys(value ?? {}).length === 0) continue;
    const unknown = `is not a key that Slipway knows.${suggestion(key, read)} Use ${read.join(', ')}`;
    throw yaml.refusal([...path, key], ownValue(refused, key) || unknown);
  }
  return idle.filter((key) => Object.hasOwn(written, key));
}

function readApplication(yaml: CharmYaml, name: string): BundleApplication {
  const path = ['applications', name];
  at(yaml, path, () => checkName('application', name));
  const { charm, channel, revision, scale, num_units: machines, trust, ...rest } = yaml.read(Application, path);
  if (scale != null && machines != null && scale !== machines)
    throw yaml.refusal([...path, 'num_units'], 'contradicts "scale"');
  const interval = rest['update-status-interval'];
  const updateStatusIntervalMs = interval ? parseDuration(interval) : undefined;
  if (interval && updateStatusIntervalMs === undefined)
    throw yaml.refusal([...path, 'update-status-interval'], 'must be a duration such as 90s or 5m');
  return {
    name,
    charm,
    channel: channel ?? undefined,
    revision: revision ?? undefined,
    units: scale ?? machines ?? 1,
    config: given(rest.options),
    resources: given(rest.resources),
    storage: mapValues(given(rest.storage), (choice, key) =>
      at(yaml, [...path, 'storage', key], () => parseStorage(choice)),
    ),
    trust: trust ?? false,
    baseImage: rest['base-image'] ?? undefined,
    updateStatusIntervalMs,
    retryHooks: rest['retry-hooks'] ?? undefined,
  };
}

export function parseBundle(file: string, source: string): Bundle {
  const remedy = 'Correct the bundle and try again. Nothing was changed.';
  const yaml = new CharmYaml(file, source, (why) => new InputError('invalid-bundle', why, { remedy }), OVERLAY);
  if (valueAt(yaml.written, ['applications']) === undefined)
    throw yaml.refusal([], 'has no "applications", so it is not a bundle. To deploy a charm, name its folder');
  const idle = checkKeys(yaml, [], TOP_KEYS).map((key) => `"${key}"`);
  const { description, applications, relations } = yaml.read(Top);
  const names = Object.keys(applications).filter((name) => !isRemark(name));
  if (names.length === 0) throw yaml.refusal(['applications'], 'is empty');
  if (names.length > MAX_APPLICATIONS) throw yaml.refusal(['applications'], `are over ${MAX_APPLICATIONS}, the limit`);
  for (const name of names)
    idle.push(...checkKeys(yaml, ['applications', name], APPLICATION_KEYS).map((key) => `"${key}" of ${name}`));
  return {
    directory: resolve(dirname(file)),
    description: description?.trim() ?? '',
    applications: names.map((name) => readApplication(yaml, name)),
    relations: (relations ?? []).map(([one = '', other = ''], index) =>
      at(yaml, ['relations', index], (): [EndpointRef, EndpointRef] => [
        parseEndpointRef(one),
        parseEndpointRef(other),
      ]),
    ),
    notes: idle.length > 0 ? [`These have no effect in Slipway: ${idle.join(', ')}.`] : [],
    blame: (path, error) => blame(yaml, path, error),
  };
}

export async function readBundle(path: string): Promise<Bundle> {
  const file = bundleFile(path);
  return parseBundle(file, await readUserText(file, 'a bundle', MAX_YAML_BYTES));
}
