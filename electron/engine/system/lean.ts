// What a system can do without, to start faster.
import { flags } from './control-plane.ts';
import { type Definition, isCrd, type Schema } from './definitions.ts';

export interface Trim {
  apiServerArgs: readonly string[];
  definition: (definition: Definition) => Definition;
}

/** They describe workloads and who may touch them, and the system has no workloads. */
const UNUSED_APIS = [
  'apps/v1',
  'autoscaling/v1',
  'autoscaling/v2',
  'batch/v1',
  'certificates.k8s.io/v1',
  'flowcontrol.apiserver.k8s.io/v1',
  'node.k8s.io/v1',
  'policy/v1',
  'rbac.authorization.k8s.io/v1',
  'resource.k8s.io/v1',
  'scheduling.k8s.io/v1',
  'storage.k8s.io/v1',
];

/** Each of these watches one of those. */
const THEIR_PLUGINS = ['Priority', 'RuntimeClass', 'DefaultStorageClass', 'PersistentVolumeClaimResize'];

const LEAN_API_SERVER = flags({
  'runtime-config': UNUSED_APIS.map((api) => `${api}=false`).join(','),
  'disable-admission-plugins': THEIR_PLUGINS.join(','),
  // Every certificate that the system issues is an administrator's, and those are never asked.
  'authorization-mode': 'AlwaysDeny',
});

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

function terseDefinition(definition: Definition): Definition {
  if (!isCrd(definition)) return definition;
  const versions = definition.spec.versions.map((version) => {
    const schema = version.schema?.openAPIV3Schema;
    return schema ? { ...version, schema: { openAPIV3Schema: undescribed(schema) } } : version;
  });
  return { ...definition, spec: { ...definition.spec, versions } };
}

const ANY_OBJECT = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };

function leanDefinition(definition: Definition, used: readonly string[]): Definition {
  if (!isCrd(definition)) return definition;
  const versions = definition.spec.versions
    .filter(({ storage }) => storage)
    .map((version) => (used.includes(definition.spec.names.kind) ? version : { ...version, schema: ANY_OBJECT }));
  return terseDefinition({ ...definition, spec: { ...definition.spec, versions } });
}

export const WHOLE: Trim = { apiServerArgs: ['--authorization-mode=RBAC'], definition: (definition) => definition };

/** CRDs lose their prose for `kubectl explain`, which is most of their size. */
export const TERSE: Trim = { ...WHOLE, definition: terseDefinition };

/**
 * For a system that only its controllers use, and whose only custom objects are of the kinds `used`. It also loses
 * the workload APIs, the versions that are only converted to, and the schemas of all other kinds.
 */
export function lean(used: readonly string[]): Trim {
  return { apiServerArgs: LEAN_API_SERVER, definition: (definition) => leanDefinition(definition, used) };
}
