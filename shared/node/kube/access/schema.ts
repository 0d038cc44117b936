// The fields of a kubeconfig that say how to connect. As in kubectl, others are skipped.
import * as z from 'zod/mini';

const text = z.nullish(z.string());
const flag = z.nullish(z.union([z.boolean(), z.stringbool()]));
const listOf = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniOptional<z.ZodMiniNullable<z.ZodMiniArray<Item>>> =>
  z.nullish(z.array(item));

const ClusterEntry = z.object({
  server: text,
  'tls-server-name': text,
  'insecure-skip-tls-verify': flag,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'proxy-url': text,
  extensions: listOf(z.object({ name: z.string(), extension: z.unknown() })),
});
export type ClusterEntry = z.infer<typeof ClusterEntry>;

const ExecEntry = z.object({
  apiVersion: z.string(),
  command: z.string(),
  args: listOf(z.string()),
  env: listOf(z.object({ name: z.string(), value: text })),
  installHint: text,
  provideClusterInfo: flag,
  interactiveMode: z.nullish(z.enum(['Never', 'IfAvailable', 'Always'])),
});
export type ExecEntry = z.infer<typeof ExecEntry>;

const UserEntry = z.object({
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': listOf(z.string()),
  'as-user-extra': z.nullish(z.record(z.string(), z.array(z.string()))),
  'auth-provider': z.nullish(z.object({ name: z.string(), config: z.nullish(z.object({ 'id-token': text })) })),
  exec: z.nullish(ExecEntry),
});
export type UserEntry = z.infer<typeof UserEntry>;

const ContextEntry = z.object({ cluster: text, user: text });
export type ContextEntry = z.infer<typeof ContextEntry>;

export const KubeconfigFile = z.object({
  kind: z.nullish(z.literal('Config')),
  'current-context': text,
  clusters: listOf(z.object({ name: z.string(), cluster: z.nullish(ClusterEntry) })),
  users: listOf(z.object({ name: z.string(), user: z.nullish(UserEntry) })),
  contexts: listOf(z.object({ name: z.string(), context: z.nullish(ContextEntry) })),
});
export type KubeconfigFile = z.infer<typeof KubeconfigFile>;
