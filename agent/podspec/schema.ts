// Pod spec version 3. What is passed on to Kubernetes as it is, the API server checks.
import * as z from 'zod/mini';

const matching = (pattern: RegExp, what: string): z.ZodMiniString<string> =>
  z.string().check(z.regex(pattern, `must be ${what}`));

const label = matching(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, 'at most 63 lower-case letters, digits and hyphens');
const name = matching(/^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$/, 'lower-case letters, digits, hyphens and dots');
const text = z.string().check(z.minLength(1, 'must not be empty'));
const passedOn = z.record(z.string(), z.unknown());
const strings = z.record(z.string(), z.string());
const optionalText = z.optional(z.string());
const flag = z.optional(z.boolean());
const count = z.optional(z.int());
const amount = z.optional(z.union([z.int(), z.string()], 'must be a whole number or text'));
const mode = z.optional(z.int().check(z.refine((bits) => bits >= 0 && bits <= 0o777, 'must be from 0 to 0777')));
const listOf = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniDefault<z.ZodMiniArray<Item>> =>
  z._default(z.array(item), () => []);

function exactlyOne(...keys: string[]): z.core.$ZodCheck<Record<string, unknown>> {
  return z.refine(
    (value) => keys.filter((key) => value[key] !== undefined).length === 1,
    `needs exactly one of ${keys.join(', ')}`,
  );
}

const keyReference = z.optional(z.strictObject({ name, key: optionalText, optional: flag }));
const EnvSource = z
  .strictObject({
    field: z.optional(z.strictObject({ path: text, 'api-version': optionalText })),
    resource: z.optional(z.strictObject({ 'container-name': optionalText, resource: text, divisor: amount })),
    secret: keyReference,
    'config-map': keyReference,
  })
  .check(exactlyOne('field', 'resource', 'secret', 'config-map'));

const relativePath = text.check(
  z.refine((path) => !path.startsWith('/') && !path.split('/').includes('..'), 'must stay inside the volume'),
);
const projection = z.optional(
  z.strictObject({
    name,
    defaultMode: mode,
    files: z.optional(z.array(z.strictObject({ key: text, path: relativePath, mode }))),
  }),
);
const Volume = z
  .strictObject({
    name: label,
    mountPath: matching(/^\//, 'an absolute path'),
    files: z.optional(z.array(z.strictObject({ path: relativePath, content: z.string(), mode }))),
    hostPath: z.optional(z.strictObject({ path: text, type: optionalText })),
    emptyDir: z.optional(z.strictObject({ medium: optionalText, sizeLimit: amount })),
    configMap: projection,
    secret: projection,
  })
  .check(exactlyOne('files', 'hostPath', 'emptyDir', 'configMap', 'secret'));
export type SpecVolume = z.infer<typeof Volume>;

const Container = z
  .strictObject({
    name: label,
    image: z.optional(text),
    imageDetails: z.optional(z.strictObject({ imagePath: text, username: optionalText, password: optionalText })),
    init: flag,
    imagePullPolicy: z.optional(z.enum(['Always', 'IfNotPresent', 'Never'])),
    command: z.optional(z.array(z.string())),
    args: z.optional(z.array(z.string())),
    workingDir: optionalText,
    ports: listOf(
      z.strictObject({
        name: z.optional(label),
        containerPort: z.int().check(z.refine((port) => port >= 1 && port <= 65535, 'must be from 1 to 65535')),
        protocol: z._default(z.enum(['TCP', 'UDP', 'SCTP']), 'TCP'),
      }),
    ),
    envConfig: z._default(z.record(z.string(), z.union([z.string(), EnvSource])), () => ({})),
    volumeConfig: listOf(Volume),
    kubernetes: z.optional(
      z.strictObject({
        livenessProbe: z.optional(passedOn),
        readinessProbe: z.optional(passedOn),
        startupProbe: z.optional(passedOn),
        securityContext: z.optional(passedOn),
      }),
    ),
  })
  .check(exactlyOne('image', 'imageDetails'));
export type SpecContainer = z.infer<typeof Container>;

const words = z.optional(z.array(z.string()));
const Rule = z.strictObject({
  verbs: z.array(z.string()).check(z.minLength(1, 'must not be empty')),
  apiGroups: words,
  resources: words,
  resourceNames: words,
  nonResourceURLs: words,
});
const account = {
  automountServiceAccountToken: flag,
  roles: listOf(z.strictObject({ name: z.optional(name), global: flag, rules: z.array(Rule) })).check(
    z.refine((roles) => new Set(roles.map((role) => !role.name)).size < 2, 'must all have a name, or none'),
  ),
};
const Account = z.strictObject(account);
export type SpecAccount = z.infer<typeof Account>;

const marks = { labels: z.optional(strings), annotations: z.optional(strings) };
const withSpec = listOf(z.strictObject({ name, ...marks, spec: passedOn }));
const withWebhooks = listOf(z.strictObject({ name, ...marks, webhooks: z.array(passedOn) }));

export const PodSettings = z.strictObject({
  ...marks,
  restartPolicy: optionalText,
  activeDeadlineSeconds: count,
  terminationGracePeriodSeconds: count,
  securityContext: z.optional(passedOn),
  readinessGates: z.optional(z.array(z.strictObject({ conditionType: text }))),
  dnsPolicy: optionalText,
  hostNetwork: flag,
  hostPID: flag,
  priorityClassName: optionalText,
  priority: count,
});

const Resources = z.strictObject({
  pod: z.prefault(PodSettings, {}),
  secrets: listOf(
    z.strictObject({
      name,
      type: optionalText,
      annotations: z.optional(strings),
      data: z.optional(z.record(z.string(), z.base64('must be base64'))),
      stringData: z.optional(strings),
    }),
  ),
  services: withSpec,
  ingressResources: withSpec,
  customResourceDefinitions: withSpec,
  customResources: z._default(
    z.record(
      z.string(),
      z.array(z.looseObject({ apiVersion: text, kind: text, metadata: z.strictObject({ name, ...marks }) })),
    ),
    () => ({}),
  ),
  serviceAccounts: listOf(z.strictObject({ name, ...account })),
  mutatingWebhookConfigurations: withWebhooks,
  validatingWebhookConfigurations: withWebhooks,
});

export const PodSpec = z.strictObject({
  version: z.literal(3),
  containers: z
    .array(Container)
    .check(z.refine((all) => all.some(({ init }) => !init), 'needs at least one that is not an init container')),
  service: z.prefault(
    z.strictObject({
      annotations: z.optional(strings),
      scalePolicy: z.optional(z.enum(['parallel', 'serial'])),
      updateStrategy: z.optional(
        z.strictObject({
          type: z.enum(['RollingUpdate', 'Recreate', 'OnDelete']),
          rollingUpdate: z.optional(z.strictObject({ maxUnavailable: amount, maxSurge: amount, partition: count })),
        }),
      ),
    }),
    {},
  ),
  configmaps: z._default(z.record(name, strings), () => ({})),
  omitServiceFrontend: flag,
  serviceAccount: z.optional(Account),
  kubernetesResources: z.prefault(Resources, {}),
});
export type PodSpec = z.infer<typeof PodSpec>;
