// A charm's own description of itself, read from metadata.yaml, config.yaml, actions.yaml and manifest.yaml.
import * as z from 'zod/mini';

export const ConfigValue = z.union([z.string(), z.number(), z.boolean()]);
export type ConfigValue = z.infer<typeof ConfigValue>;

export const ConfigOption = z.object({
  type: z.enum(['string', 'int', 'float', 'boolean', 'secret']),
  default: z.optional(ConfigValue),
  description: z.string(),
});
export type ConfigOption = z.infer<typeof ConfigOption>;

export const CharmAction = z.object({
  description: z.string(),
  /** JSON Schema properties. */
  params: z.record(z.string(), z.record(z.string(), z.unknown())),
  required: z.array(z.string()),
  additionalProperties: z.boolean(),
});
export type CharmAction = z.infer<typeof CharmAction>;

export const Endpoint = z.object({
  role: z.enum(['provides', 'requires', 'peer']),
  interface: z.string(),
  /** The most relations that it takes. */
  limit: z.optional(z.int()),
  optional: z.boolean(),
  scope: z.enum(['global', 'container']),
});
export type Endpoint = z.infer<typeof Endpoint>;

export const WorkloadContainer = z.object({
  /** The resource that names its image. */
  resource: z.string(),
  /** With no location, the storage's own. */
  mounts: z.array(z.object({ storage: z.string(), location: z.optional(z.string()) })),
  uid: z.optional(z.int()),
  gid: z.optional(z.int()),
});
export type WorkloadContainer = z.infer<typeof WorkloadContainer>;

/** A system that the charm was built for, such as ubuntu 24.04. */
export const CharmBase = z.object({ name: z.string(), channel: z.string(), architectures: z.array(z.string()) });
export type CharmBase = z.infer<typeof CharmBase>;

/** A feature such as `juju >= 3.1`, or a group of them. */
export type Assumption = string | { anyOf: Assumption[] } | { allOf: Assumption[] };
const Assumption: z.ZodMiniType<Assumption> = z.lazy(() =>
  z.union([z.string(), z.object({ anyOf: z.array(Assumption) }), z.object({ allOf: z.array(Assumption) })]),
);

/** The defaults are for records that were stored before a field existed. */
export const CharmInfo = z.object({
  name: z.string(),
  /** `podspec`: one operator pod runs every unit's hooks. `sidecar`: a pod for each unit, with or without a workload. */
  layout: z._default(z.enum(['podspec', 'sidecar']), 'podspec'),
  summary: z.string(),
  description: z.string(),
  options: z.record(z.string(), ConfigOption),
  actions: z.record(z.string(), CharmAction),
  resources: z.record(
    z.string(),
    z.object({
      type: z.enum(['oci-image', 'file']),
      description: z.string(),
      upstreamSource: z.optional(z.string()),
      filename: z.optional(z.string()),
    }),
  ),
  storage: z.record(
    z.string(),
    z.object({
      location: z.optional(z.string()),
      minimumSize: z.optional(z.string()),
      /** Absent: exactly one for each unit. */
      multiple: z.optional(z.object({ min: z.int(), max: z.optional(z.int()) })),
    }),
  ),
  containers: z._default(z.record(z.string(), WorkloadContainer), {}),
  relations: z._default(z.record(z.string(), Endpoint), {}),
  bases: z._default(z.array(CharmBase), []),
  assumes: z._default(z.array(Assumption), []),
  /** Whom the charm's own container runs as. Absent: root. */
  charmUser: z.optional(z.enum(['root', 'sudoer', 'non-root'])),
  /** The names of its relation endpoints and extra bindings. */
  endpoints: z.array(z.string()),
  /** For a pod spec, with the defaults filled in. */
  deployment: z.object({
    type: z.enum(['stateless', 'stateful', 'daemon']),
    service: z.enum(['cluster', 'loadbalancer', 'external', 'omit']),
    mode: z.enum(['workload', 'operator']),
  }),
});
export type CharmInfo = z.infer<typeof CharmInfo>;
