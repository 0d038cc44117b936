// From a charm's YAML files to what we know about it. Fields that we do not use are passed over.
import * as z from 'zod/mini';
import { InputError } from '../../../shared/errors.ts';
import { type CharmAction, CharmInfo, ConfigOption } from '../../../shared/models/charm.ts';
import { configProblem, parseConfigValue } from '../../../shared/models/config.ts';
import { type CharmYaml, valueAt } from './charm-yaml.ts';

/** A whole file, or a part of charmcraft.yaml. */
export interface Section {
  file: CharmYaml;
  path: string[];
}

const text = z.nullish(z.string());
const matching = (pattern: RegExp, rule: string): z.ZodMiniString<string> => z.string().check(z.regex(pattern, rule));
const Name = matching(
  /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/,
  'must be lower-case letters, digits and hyphens, starting with a letter',
);
const Key = matching(/^(?!__proto__$)[^\s=]+$/, 'must be a name with no space and no "="');
const ActionName = matching(/^[a-z0-9]([a-z0-9_-]*[a-z0-9])?$/, 'must be lower-case letters, digits and hyphens');
const Flag = matching(/^(true|false|yes|no|on|off)$/i, 'must be true or false');
const Endpoints = z.nullish(z.record(Key, z.unknown()));
const { type, service, mode } = CharmInfo.shape.deployment.shape;

const Metadata = z.object({
  name: Name,
  summary: text,
  description: text,
  series: z.nullish(z.array(z.string())),
  containers: z.nullish(z.record(z.string(), z.unknown())),
  provides: Endpoints,
  requires: Endpoints,
  peers: Endpoints,
  'extra-bindings': Endpoints,
  resources: z.nullish(
    z.record(
      Key,
      z.object({ type: z.nullish(z.enum(['oci-image', 'file'])), description: text, 'upstream-source': text }),
    ),
  ),
  storage: z.nullish(
    z.record(
      Name,
      z.object({
        type: z.literal('filesystem', 'must be filesystem on Kubernetes'),
        location: z.nullish(matching(/^\//, 'must be an absolute path')),
        'minimum-size': z.nullish(matching(/^\d+(\.\d+)?([MGTP](i?B)?)?$/, 'must be a size such as 100M or 2G')),
      }),
    ),
  ),
  deployment: z.nullish(z.object({ type: z.nullish(type), service: z.nullish(service), mode: z.nullish(mode) })),
});

const Config = z.strictObject(
  {
    options: z.nullish(
      z.record(Key, z.object({ type: z.nullish(ConfigOption.shape.type), default: text, description: text })),
    ),
  },
  {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? `may hold only "options", not "${issue.keys[0]}"` : undefined,
  },
);

const Actions = z.record(
  ActionName,
  z.nullable(
    z.object({
      description: text,
      params: z.nullish(z.record(Key, z.object({ type: z.optional(z.unknown()), default: z.optional(z.unknown()) }))),
      required: z.nullish(z.array(z.string())),
      additionalProperties: z.nullish(Flag),
    }),
  ),
);

function mapValues<From, To>(
  map: Record<string, From> | null | undefined,
  convert: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(map ?? {}).map(([key, value]) => [key, convert(value, key)]));
}

function requirePodspec({ name, series, containers }: z.infer<typeof Metadata>): void {
  if (series?.includes('kubernetes') && !containers) return;
  const kind = containers
    ? 'a sidecar charm: it lists "containers"'
    : series?.length
      ? `a charm for machines: its series is ${series.join(', ')}`
      : 'a charm for machines or one with no workload: it has no "series: [kubernetes]"';
  throw new InputError('unsupported-charm', `"${name}" is ${kind}. Slipway cannot run those.`, {
    remedy: 'Use a podspec charm, which has "series: [kubernetes]" in its metadata.',
  });
}

function readOptions({ file, path }: Section): CharmInfo['options'] {
  return mapValues(file.read(Config, path).options, (option, name) => {
    const known = { type: option.type ?? 'string', description: option.description?.trim() ?? '' };
    if (option.default == null) return known;
    const place = [...path, 'options', name, 'default'];
    const typed = valueAt(file.typed, place);
    // YAML has more ways to write a number than a command line has, such as 0x1f.
    const written = known.type !== 'string' && typeof typed === 'number' ? String(typed) : option.default;
    const problem = configProblem(known.type, written);
    if (problem) throw file.refusal(place, problem);
    return { ...known, default: parseConfigValue(known.type, written) };
  });
}

function readActions({ file, path }: Section): CharmInfo['actions'] {
  return mapValues(file.read(Actions, path), (action, name): CharmAction => {
    const params = mapValues(action?.params, (written, key) => {
      const schema = valueAt(file.typed, [...path, name, 'params', key]) as Record<string, unknown>;
      if (typeof written.default !== 'string' || (written.type !== 'string' && written.type !== 'boolean'))
        return schema;
      return { ...schema, default: parseConfigValue(written.type, written.default) ?? written.default };
    });
    return {
      description: action?.description?.trim() ?? '',
      params,
      required: action?.required ?? [],
      additionalProperties: parseConfigValue('boolean', action?.additionalProperties ?? 'true') === true,
    };
  });
}

export interface Description {
  info: CharmInfo;
  /** The endpoints among `info.endpoints` that are for relations. */
  relations: string[];
}

export function describeCharm(file: CharmYaml, config?: Section, actions?: Section): Description {
  const metadata = file.read(Metadata);
  requirePodspec(metadata);
  const storage = mapValues(metadata.storage, (one) => ({
    location: one.location ?? undefined,
    minimumSize: one['minimum-size'] ?? undefined,
  }));
  const relations = Object.keys({ ...metadata.provides, ...metadata.requires, ...metadata.peers });
  const info: CharmInfo = {
    name: metadata.name,
    summary: metadata.summary?.trim() ?? '',
    description: metadata.description?.trim() ?? '',
    options: config ? readOptions(config) : {},
    actions: actions ? readActions(actions) : {},
    resources: mapValues(metadata.resources, (one) => ({
      type: one.type ?? 'file',
      description: one.description?.trim() ?? '',
      upstreamSource: one['upstream-source'] ?? undefined,
    })),
    layout: 'podspec',
    containers: {},
    relations: {},
    bases: [],
    assumes: [],
    storage,
    endpoints: [...relations, ...Object.keys(metadata['extra-bindings'] ?? {})],
    deployment: {
      type: metadata.deployment?.type ?? (Object.keys(storage).length > 0 ? 'stateful' : 'stateless'),
      service: metadata.deployment?.service ?? 'cluster',
      mode: metadata.deployment?.mode ?? 'workload',
    },
  };
  return { info, relations };
}
