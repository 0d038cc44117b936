// clusterctl's record of the providers in a management cluster, so that it can upgrade and move what we install.
import type { Kind, KubeObject, Manifest } from '../../../../../../shared/node/kube/objects.ts';

const GROUP = 'clusterctl.cluster.x-k8s.io';
export const PROVIDER: Kind = { apiVersion: `${GROUP}/v1alpha3`, kind: 'Provider' };
export const CRD: Kind = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
export const PROVIDER_LABEL = 'cluster.x-k8s.io/provider';

const TYPES = {
  'bootstrap-': 'BootstrapProvider',
  'control-plane-': 'ControlPlaneProvider',
  'infrastructure-': 'InfrastructureProvider',
};

export interface InventoryEntry extends KubeObject {
  providerName: string;
  type: string;
  version: string;
}

export function clusterctlLabels(label: string): Record<string, string> {
  return { [GROUP]: '', [PROVIDER_LABEL]: label };
}

/** `label` is clusterctl's name for a provider, such as `infrastructure-aws`. */
export function inventoryEntry(label: string, namespace: string | undefined, version: string): InventoryEntry {
  const [prefix, type] = Object.entries(TYPES).find(([start]) => label.startsWith(start)) ?? ['', 'CoreProvider'];
  const labels = { ...clusterctlLabels(label), [`${GROUP}/core`]: 'inventory' };
  return {
    ...PROVIDER,
    metadata: { name: label, namespace, labels },
    providerName: label.slice(prefix.length),
    type,
    version,
  };
}

const text = { type: 'string' };

export const INVENTORY_CRD: Manifest = {
  ...CRD,
  metadata: { name: `providers.${GROUP}`, labels: { [`${GROUP}/core`]: 'inventory' } },
  spec: {
    group: GROUP,
    scope: 'Namespaced',
    names: { kind: PROVIDER.kind, plural: 'providers', categories: ['cluster-api'] },
    versions: [
      {
        name: 'v1alpha3',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            properties: { providerName: text, type: text, version: text, watchedNamespace: text },
          },
        },
        additionalPrinterColumns: Object.entries({ Type: '.type', Provider: '.providerName', Version: '.version' }).map(
          ([name, jsonPath]) => ({ name, jsonPath, ...text }),
        ),
      },
    ],
  },
};
