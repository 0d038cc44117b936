// The shapes that several requests and IPC calls share.
import * as z from 'zod';
import { ANSWERS_VERSION, type Answers, HOST_ROLES } from './answers.ts';
import { LOG_LEVELS } from './logs.ts';

export const nothing = z.undefined();

export const text = z.string().max(10_000);

// A name becomes part of a path, so nothing that could leave the clusters folder gets through.
export const name = z.string().regex(/^[a-z0-9][a-z0-9-]{0,62}$/);

export const target = z.union([
  z.strictObject({ cluster: name }),
  z.strictObject({ kubeconfig: text.optional(), context: text.optional() }),
]);

export const ref = z.strictObject({ target, model: name });

// Long enough for a bundle of certificates.
export const variables = z.record(text, z.string().max(256 * 1024));

export const logFilter = z.strictObject({ sources: z.array(text).max(1000), level: z.enum(LOG_LEVELS), text });

export const host = z.strictObject({
  address: text,
  role: z.enum(HOST_ROLES).optional(),
  pool: text.optional(),
  name: text.optional(),
  nodeAddress: text.optional(),
});

const texts = z.record(text, text);
const list = z.array(text).max(1000);

const pool = z.strictObject({
  name: text,
  size: z.int(),
  labels: texts.optional(),
  taints: list.optional(),
  machineType: text.optional(),
  diskGiB: z.int().optional(),
  zones: list.optional(),
  spot: z.boolean().optional(),
  variables: variables.optional(),
});

// Only the shape: the wizard sends half-typed answers, and the engine checks the values.
export const answers = z.strictObject({
  version: z.literal(ANSWERS_VERSION),
  name: text,
  platform: text,
  kubernetesVersion: text,
  controlPlanes: z.int(),
  workers: z.int(),
  pools: z.array(pool).max(1000).optional(),
  hosts: z.array(host).max(1000).optional(),
  addons: z
    .array(z.strictObject({ name: text }))
    .max(1000)
    .optional(),
  zones: list.optional(),
  kubernetes: z
    .strictObject({
      featureGates: z.record(text, z.boolean()),
      apiServerArgs: texts,
      controllerManagerArgs: texts,
      schedulerArgs: texts,
      kubeletArgs: texts,
    })
    .partial()
    .optional(),
  registries: z.record(text, z.strictObject({ mirror: text })).optional(),
  proxy: z.strictObject({ http: text, https: text, noProxy: list }).partial().optional(),
  authorities: list.optional(),
  tags: texts.optional(),
  apiAllowedRanges: list.optional(),
  patches: z
    .array(z.strictObject({ kind: text, name: text.optional(), patch: z.record(text, z.unknown()) }))
    .max(1000)
    .optional(),
  template: text.optional(),
  variables,
}) satisfies z.ZodType<Answers>;
