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

export const CharmInfo = z.object({
  name: z.string(),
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
    }),
  ),
  storage: z.record(z.string(), z.object({ location: z.optional(z.string()), minimumSize: z.optional(z.string()) })),
  /** The names of its relation endpoints and extra bindings. */
  endpoints: z.array(z.string()),
  /** With the defaults filled in. */
  deployment: z.object({
    type: z.enum(['stateless', 'stateful', 'daemon']),
    service: z.enum(['cluster', 'loadbalancer', 'external', 'omit']),
    mode: z.enum(['workload', 'operator']),
  }),
});
export type CharmInfo = z.infer<typeof CharmInfo>;
