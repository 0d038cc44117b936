// The objects that a spec lists one by one.
import { CONFIG_MAP, DEFINITION, INGRESS, type Manifest, SECRET, secretData } from '../../shared/node/kube/objects.ts';
import { definitionSpec, ingressSpec, webhook } from './beta-apis.ts';
import { type Blueprint, clusterWide, inModel } from './blueprint.ts';

export function configurationOf({ conf, spec }: Blueprint): Manifest[] {
  return [
    ...Object.entries(spec.configmaps).map(([name, data]) => inModel(conf, CONFIG_MAP, { name }, { data })),
    ...spec.kubernetesResources.secrets.map(({ type, data, stringData = {}, ...naming }) => {
      // Server-side apply cannot take a key away again that came as stringData.
      return inModel(conf, SECRET, naming, { type, data: { ...data, ...secretData(stringData) } });
    }),
  ];
}

export function ingressesOf({ conf, spec }: Blueprint): Manifest[] {
  return spec.kubernetesResources.ingressResources.map((one) =>
    inModel(conf, INGRESS, one, { spec: ingressSpec(one.spec) }),
  );
}

export function extensionsOf({ conf, spec }: Blueprint): Manifest[] {
  const { customResourceDefinitions, customResources } = spec.kubernetesResources;
  return [
    ...customResourceDefinitions.map((one) => clusterWide(conf, DEFINITION, one, { spec: definitionSpec(one.spec) })),
    // The server drops the namespace of a cluster-wide object.
    ...Object.values(customResources)
      .flat()
      .map(({ apiVersion, kind, metadata, ...body }) => inModel(conf, { apiVersion, kind }, metadata, body)),
  ];
}

export function webhooksOf({ conf, spec: { kubernetesResources } }: Blueprint): Manifest[] {
  return Object.entries({
    MutatingWebhookConfiguration: kubernetesResources.mutatingWebhookConfigurations,
    ValidatingWebhookConfiguration: kubernetesResources.validatingWebhookConfigurations,
  }).flatMap(([kind, configurations]) =>
    configurations.map(({ name, webhooks, ...marks }) =>
      clusterWide(
        conf,
        { apiVersion: 'admissionregistration.k8s.io/v1', kind },
        { name: `${conf.modelName}-${name}`, ...marks },
        { webhooks: webhooks.map(webhook) },
      ),
    ),
  );
}
