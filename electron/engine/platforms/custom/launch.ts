// Turns the Deployment of a components file into a process on this machine.
import * as z from 'zod/mini';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Environment } from '../../../../shared/node/process/environment.ts';
import { textsIn } from '../../templates/objects.ts';
import { badTemplate } from '../../templates/syntax.ts';

const Scalar = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const Named = z.optional(z.object({ name: z.string() }));
const Keyed = z.optional(z.object({ name: z.string(), key: z.string() }));
const list = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniOptional<z.ZodMiniArray<Item>> =>
  z.optional(z.array(item));
const Source = z.object({
  secretKeyRef: Keyed,
  configMapKeyRef: Keyed,
  fieldRef: z.optional(z.object({ fieldPath: z.string() })),
});
const Container = z.object({
  name: z.string(),
  command: list(Scalar),
  args: list(Scalar),
  env: list(z.object({ name: z.string(), value: z.nullish(Scalar), valueFrom: z.optional(Source) })),
  envFrom: list(z.object({ prefix: z.optional(z.string()), secretRef: Named, configMapRef: Named })),
  volumeMounts: list(z.object({ name: z.string(), mountPath: z.string(), subPath: z.optional(z.string()) })),
});
const Volume = z.object({
  name: z.string(),
  secret: z.optional(z.object({ secretName: z.string() })),
  configMap: Named,
});
const DeploymentSpec = z.object({
  template: z.object({ spec: z.object({ containers: z.array(Container), volumes: list(Volume) }) }),
});

const HEALTH_FLAGS = ['health-addr', 'health-probe-bind-address'];
const CERTIFICATE_FLAGS = ['webhook-cert-dir', 'webhook-cert-path'];

/** What Slipway decides in place of the Deployment. Each is set under the first of its names that the manager takes. */
const OURS: [names: string[], value: string][] = [
  [['kubeconfig'], '{{kubeconfig}}'],
  [HEALTH_FLAGS, '{{healthAddress}}'],
  [['webhook-port'], '{{webhookPort}}'],
  [CERTIFICATE_FLAGS, '{{certDir}}'],
  [['diagnostics-address', 'metrics-bind-address', 'metrics-bind-addr', 'metrics-addr'], '0'],
  [['leader-elect', 'enable-leader-election'], 'false'],
];

export interface Launch {
  args: string[];
  env: Environment;
  files: Record<string, string>;
  health?: string;
}

export function canServeWebhooks(flags: readonly string[]): boolean {
  return flags.includes('webhook-port') && CERTIFICATE_FLAGS.some((flag) => flags.includes(flag));
}

function managerIn(objects: readonly Manifest[]): {
  container: z.infer<typeof Container>;
  volumes: z.infer<typeof Volume>[];
  namespace: string;
} {
  const all = objects
    .filter(({ kind }) => kind === 'Deployment')
    .flatMap(({ metadata, spec }) => {
      const parsed = DeploymentSpec.safeParse(spec);
      if (!parsed.success) {
        throw badTemplate(
          `Its Deployment ${metadata.name} is wrong at spec.${parsed.error.issues[0]?.path.join('.')}.`,
        );
      }
      const { containers, volumes = [] } = parsed.data.template.spec;
      return containers.map((container) => ({ container, volumes, namespace: metadata.namespace ?? 'default' }));
    });
  const managers = all.length === 1 ? all : all.filter(({ container }) => container.name === 'manager');
  if (managers[0] && managers.length === 1) return managers[0];
  throw badTemplate(`It must have one Deployment with a container named manager, and it has ${managers.length}.`);
}

function withoutOurs(args: readonly string[]): string[] {
  const isOurs = (word = ''): boolean => OURS.some(([names]) => names.includes(/^--?([^=]+)/.exec(word)?.[1] ?? ''));
  const isValueOfOurs = (word: string, before = ''): boolean =>
    !word.startsWith('-') && isOurs(before) && !before.includes('=');
  return args.filter((word, index) => !isOurs(word) && !isValueOfOurs(word, args[index - 1]));
}

/** `flags` are those that the manager takes. */
export function launchOf(objects: readonly Manifest[], flags: readonly string[]): Launch {
  const { container, volumes, namespace } = managerIn(objects);
  const textsOf = (kind: string, name?: string): Record<string, string> =>
    textsIn(objects.find((object) => object.kind === kind && object.metadata.name === name));
  const texts = (secret?: string, configMap?: string): Record<string, string> =>
    secret ? textsOf('Secret', secret) : textsOf('ConfigMap', configMap);

  const files: Record<string, string> = {};
  const paths: [inPod: string, here: string][] = [];
  for (const { name, mountPath, subPath } of container.volumeMounts ?? []) {
    const volume = volumes.find((one) => one.name === name);
    for (const [key, text] of Object.entries(texts(volume?.secret?.secretName, volume?.configMap?.name))) {
      if (subPath && subPath !== key) continue;
      const file = `mounted-${paths.length}-${key.replaceAll(/[^\w.-]/g, '_')}`;
      files[file] = text;
      paths.push([subPath ? mountPath : `${mountPath.replace(/\/$/, '')}/${key}`, `{{certDir}}/${file}`]);
    }
  }
  const relocated = (word: string): string => {
    const [inPod, here] = paths.find(([path]) => word === path || word.endsWith(`=${path}`)) ?? [];
    return inPod ? word.slice(0, -inPod.length) + here : word;
  };

  const env: Environment = {};
  const plain: Environment = {};
  for (const { prefix = '', secretRef, configMapRef } of container.envFrom ?? []) {
    for (const [key, text] of Object.entries(texts(secretRef?.name, configMapRef?.name))) env[prefix + key] = text;
  }
  for (const { name, value, valueFrom } of container.env ?? []) {
    const { secretKeyRef, configMapKeyRef, fieldRef } = valueFrom ?? {};
    const key = (secretKeyRef ?? configMapKeyRef)?.key;
    // With a pod's name and uid, a manager would take itself to be running in a cluster.
    const field = fieldRef?.fieldPath === 'metadata.namespace' ? namespace : undefined;
    const text = key
      ? texts(secretKeyRef?.name, configMapKeyRef?.name)[key]
      : valueFrom
        ? field
        : relocated(value ?? '');
    if (text === undefined) continue;
    env[name] = text;
    if (!secretKeyRef) plain[name] = text;
  }

  const expanded = (word: string): string =>
    word.replaceAll(/\$\((\w+)\)/g, (whole, name: string) => {
      if (name in env && !(name in plain))
        throw badTemplate(`It passes ${name} as an argument, which any user here could read.`);
      return plain[name] ?? whole;
    });
  const theirs = withoutOurs([...(container.command ?? []).slice(1), ...(container.args ?? [])]);
  const ours = OURS.flatMap(([names, value]) =>
    names
      .filter((name) => flags.includes(name))
      .slice(0, 1)
      .map((name) => `--${name}=${value}`),
  );
  return {
    args: [...theirs.map((word) => relocated(expanded(word))), ...ours],
    env,
    files,
    ...(HEALTH_FLAGS.some((flag) => flags.includes(flag)) && { health: 'http://{{healthAddress}}/healthz' }),
  };
}
