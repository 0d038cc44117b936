// Which CRDs and webhook configurations each controller brings, and how they are pointed at its local port.
import { readFile } from 'node:fs/promises';
import { messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import { base64, identityOf, type Kind, type KubeObject } from '../../../shared/node/kube/objects.ts';
import type { ControllerSpec } from './controller-spec.ts';
import { manifestsIn } from '../../../shared/node/yaml/read.ts';

interface ClientConfig {
  service?: { path?: string };
  url?: string;
  caBundle?: string;
}

interface Schema {
  type?: string;
  description?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
}

export interface Crd extends KubeObject {
  spec: {
    group: string;
    names: { plural: string; kind: string };
    versions: { name: string; served: boolean; storage?: boolean; schema?: { openAPIV3Schema?: Schema } }[];
    conversion?: { strategy: string; webhook?: { clientConfig?: ClientConfig } };
  };
}

interface WebhookConfiguration extends KubeObject {
  webhooks?: { clientConfig: ClientConfig }[];
}

export type Definition = Crd | WebhookConfiguration;

const CRD_KIND = 'CustomResourceDefinition';
// The rest of a components file (Deployments, RBAC, cert-manager's objects) is for running inside a cluster.
const INSTALLED_KINDS = new Set([CRD_KIND, 'MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration']);

export function isCrd(definition: Definition): definition is Crd {
  return definition.kind === CRD_KIND;
}

export function storedKindOf({ spec }: Crd): Kind {
  const served = spec.versions.filter((version) => version.served);
  const version = served.find(({ storage }) => storage) ?? served.at(-1);
  return { apiVersion: `${spec.group}/${version?.name}`, kind: spec.names.kind };
}

function undescribed({ description: _, ...schema }: Schema): Schema {
  const { properties, items, additionalProperties: rest } = schema;
  return {
    ...schema,
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([name, one]) => [name, undescribed(one)])),
    items: items && undescribed(items),
    additionalProperties: typeof rest === 'object' ? undescribed(rest) : rest,
  };
}

export function withoutDescriptions(crd: Crd): Crd {
  const versions = crd.spec.versions.map((version) => {
    const schema = version.schema?.openAPIV3Schema;
    return schema ? { ...version, schema: { openAPIV3Schema: undescribed(schema) } } : version;
  });
  return { ...crd, spec: { ...crd.spec, versions } };
}

/** Each controller's share. An object that is defined twice belongs to the later definition alone. */
export async function loadDefinitions(
  controllers: readonly ControllerSpec[],
  signal: AbortSignal,
): Promise<Map<ControllerSpec, Definition[]>> {
  const winners = new Map<string, { controller: ControllerSpec; definition: Definition }>();
  for (const controller of controllers) {
    for (const source of controller.manifests ?? []) {
      const found = typeof source === 'function' ? await source(signal) : source;
      for (const object of typeof found === 'string' ? await readManifests(found) : found) {
        if (!object || !INSTALLED_KINDS.has(object.kind)) continue;
        // These kinds are cluster-wide, though some files give them a namespace.
        const definition = { ...object, metadata: { ...object.metadata, namespace: undefined } };
        winners.set(identityOf(definition), { controller, definition });
      }
    }
  }
  const shares = new Map(controllers.map((controller): [ControllerSpec, Definition[]] => [controller, []]));
  for (const { controller, definition } of winners.values()) shares.get(controller)?.push(definition);
  return shares;
}

async function readManifests(path: string): Promise<(KubeObject | null)[]> {
  try {
    const text = await readFile(path, 'utf8');
    if (path.endsWith('.json')) return [JSON.parse(text) as KubeObject | KubeObject[]].flat();
    return manifestsIn(text) as KubeObject[];
  } catch (cause) {
    throw new SlipwayError('manifests-unreadable', `Cannot read the manifests in ${path}: ${messageOf(cause)}`, {
      remedy: "Check that the file is the controller's components file.",
      cause,
    });
  }
}

/** The definition with every in-cluster webhook Service replaced by `origin`, which `ca` vouches for. */
export function pointAt(definition: Definition, origin: string, ca: string): Definition {
  const local = (config: ClientConfig | undefined, defaultPath: string): ClientConfig =>
    config?.url ? config : { url: new URL(config?.service?.path ?? defaultPath, origin).href, caBundle: base64(ca) };

  if (!isCrd(definition)) {
    const webhooks = definition.webhooks?.map((hook) => ({ ...hook, clientConfig: local(hook.clientConfig, '/') }));
    return { ...definition, webhooks };
  }
  const { conversion } = definition.spec;
  if (conversion?.strategy !== 'Webhook') return definition;
  const webhook = { ...conversion.webhook, clientConfig: local(conversion.webhook?.clientConfig, '/convert') };
  return { ...definition, spec: { ...definition.spec, conversion: { ...conversion, webhook } } };
}
