// From a charm's YAML files to what we know about it. Fields that we do not use are ignored.
import * as z from 'zod/mini';
import { InputError } from '../../../../shared/common/errors.ts';
import { type CharmAction, CharmInfo, ConfigOption, Endpoint } from '../../../../shared/common/models/charm.ts';
import { configProblem, parseConfigValue } from '../../../../shared/common/models/config.ts';
import { mapValues } from '../../../../shared/common/maps.ts';
import { POD_CONTAINERS, POD_VOLUMES } from '../../../../shared/node/juju/sidecar-pod.ts';
import { type CharmYaml, valueAt } from './charm-yaml.ts';
import { Count, Flag, Key, matching, Name, text } from './fields.ts';
import { readAssumes } from './requirements.ts';

/** A whole file, or a part of charmcraft.yaml. */
export interface Section {
  file: CharmYaml;
  path: string[];
}

const ActionName = matching(/^[a-z0-9]([a-z0-9_-]*[a-z0-9])?$/, 'must be lower-case letters, digits and hyphens');
const Location = z.nullish(matching(/^\//, 'must be an absolute path'));
const { type, service, mode } = CharmInfo.shape.deployment.shape;

const Resource = z.object({
  type: z.nullish(z.enum(['oci-image', 'file'])),
  description: text,
  'upstream-source': text,
  filename: z.nullish(matching(/^(?!\.\.?$)[^/\0]{1,255}$/, 'must be the name of a file, with no folder')),
});

const Storage = z.object({
  type: z.literal('filesystem', 'must be filesystem on Kubernetes'),
  location: Location,
  'minimum-size': z.nullish(matching(/^\d+(\.\d+)?([MGTP](i?B)?)?$/, 'must be a size such as 100M or 2G')),
  multiple: z.nullish(
    z.object({ range: matching(/^\d{1,4}(-\d{0,4}|\+)?$/, 'must be a count such as 2, or a range such as 1-4 or 0-') }),
  ),
});

const Container = z.object({
  resource: z.string(),
  mounts: z.nullish(z.array(z.object({ storage: z.string(), location: Location }))),
  uid: z.nullish(Count),
  gid: z.nullish(Count),
});

const Kind = z.object({
  name: Name,
  series: z.nullish(z.array(z.string())),
  subordinate: z.nullish(Flag),
  containers: z.nullish(z.record(Name, Container)),
});

const Metadata = z.extend(Kind, {
  summary: text,
  description: text,
  'charm-user': z.nullish(CharmInfo.shape.charmUser),
  'extra-bindings': z.nullish(z.record(Key, z.unknown())),
  resources: z.nullish(z.record(Key, Resource)),
  storage: z.nullish(z.record(Name, Storage)),
  deployment: z.nullish(z.object({ type: z.nullish(type), service: z.nullish(service), mode: z.nullish(mode) })),
});
type Metadata = z.infer<typeof Metadata>;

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

function layoutOf({ name, series, subordinate, containers }: z.infer<typeof Kind>): CharmInfo['layout'] {
  if (!subordinate && (Object.keys(containers ?? {}).length > 0 || !series?.length)) return 'sidecar';
  if (!subordinate && series?.includes('kubernetes')) return 'podspec';
  const why = subordinate ? 'it is a subordinate' : `its series is ${series?.join(', ')}`;
  throw new InputError('unsupported-charm', `"${name}" is a charm for machines: ${why}. Slipway cannot run those.`, {
    remedy: `Use a charm for Kubernetes. Its name often ends in -k8s.`,
  });
}

function readStorage(file: CharmYaml, { storage }: Metadata): CharmInfo['storage'] {
  return mapValues(storage, (one, name) => {
    const known = { location: one.location ?? undefined, minimumSize: one['minimum-size'] ?? undefined };
    if (!one.multiple) return known;
    const [from = '', to = from] = one.multiple.range.split(/[-+]/);
    const multiple = { min: Number(from), max: to === '' ? undefined : Number(to) };
    if ((multiple.max ?? Infinity) < Math.max(multiple.min, 1))
      throw file.refusal(['storage', name, 'multiple', 'range'], 'must end at 1 or more, and not before it starts');
    return { ...known, multiple };
  });
}

function readContainers(file: CharmYaml, { containers, resources, storage }: Metadata): CharmInfo['containers'] {
  return mapValues(containers, ({ resource, mounts, uid, gid }, name) => {
    const place = ['containers', name];
    if (POD_CONTAINERS.includes(name)) throw file.refusal(place, "is taken by the unit's own container");
    if (name.length > 63) throw file.refusal(place, 'is longer than 63 characters, the limit');
    if (resources?.[resource]?.type !== 'oci-image')
      throw file.refusal([...place, 'resource'], 'must name one of the resources of type oci-image');
    const stray = (mounts ?? []).findIndex((mount) => !Object.hasOwn(storage ?? {}, mount.storage));
    if (stray >= 0) throw file.refusal([...place, 'mounts', stray, 'storage'], 'must name something under "storage"');
    return {
      resource,
      mounts: (mounts ?? []).map((mount) => ({ storage: mount.storage, location: mount.location ?? undefined })),
      uid: uid ?? undefined,
      gid: gid ?? undefined,
    };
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
      additionalProperties: action?.additionalProperties ?? true,
    };
  });
}

export function describeCharm(file: CharmYaml, config?: Section, actions?: Section): CharmInfo {
  // The layout comes first, since a charm for machines would otherwise be refused for a detail such as a block device.
  const layout = layoutOf(file.read(Kind));
  const metadata = file.read(Metadata);
  const storage = readStorage(file, metadata);
  const taken = layout === 'sidecar' && POD_VOLUMES.find((name) => Object.hasOwn(storage, name));
  if (taken) throw file.refusal(['storage', taken], "is taken by a volume of the unit's own");
  const endpoints = readEndpoints(file);
  return {
    name: metadata.name,
    summary: metadata.summary?.trim() ?? '',
    description: metadata.description?.trim() ?? '',
    options: config ? readOptions(config) : {},
    actions: actions ? readActions(actions) : {},
    resources: mapValues(metadata.resources, (one) => ({
      type: one.type ?? 'file',
      description: one.description?.trim() ?? '',
      upstreamSource: one['upstream-source'] ?? undefined,
      filename: one.filename ?? undefined,
    })),
    layout,
    containers: readContainers(file, metadata),
    relations: endpoints,
    bases: [],
    assumes: readAssumes(file),
    charmUser: metadata['charm-user'] ?? undefined,
    storage,
    endpoints: Object.keys({ ...endpoints, ...metadata['extra-bindings'] }),
    deployment: {
      type: metadata.deployment?.type ?? (Object.keys(storage).length > 0 ? 'stateful' : 'stateless'),
      service: metadata.deployment?.service ?? 'cluster',
      mode: metadata.deployment?.mode ?? 'workload',
    },
  };
}

const ROLES = [
  ['provides', 'provides'],
  ['requires', 'requires'],
  ['peers', 'peer'],
] as const;

const EndpointName = matching(
  /^(?=.{1,63}$)[a-z][a-z0-9]*([_-][a-z0-9]+)*$/,
  'must be up to 63 lower-case letters, digits, hyphens and underscores, starting with a letter',
);
const Written = z.pipe(
  // The short form is the interface alone.
  z.transform((value: unknown) => (typeof value === 'string' ? { interface: value } : value)),
  z.object({
    interface: matching(/^\S+$/, 'must be a name with no space'),
    limit: z.nullish(Count),
    optional: z.nullish(Flag),
    scope: z.nullish(Endpoint.shape.scope),
  }),
);

function readEndpoints(file: CharmYaml): Record<string, Endpoint> {
  const endpoints = new Map<string, Endpoint>();
  for (const [section, role] of ROLES) {
    for (const [name, one] of Object.entries(file.read(z.record(EndpointName, Written), [section]))) {
      if (endpoints.has(name)) throw file.refusal([section, name], 'is the name of another endpoint too');
      // A limit of 0 is no limit.
      const limit = one.limit || undefined;
      endpoints.set(name, {
        role,
        interface: one.interface,
        limit,
        optional: one.optional ?? false,
        scope: one.scope ?? 'global',
      });
    }
  }
  return Object.fromEntries(endpoints);
}
