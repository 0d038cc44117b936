// Rewrites version 2 and unversioned specs as version 3. What has the wrong shape is left for the schema to name.
import { eachOf, type Fields, isFields } from '../../shared/common/maps.ts';
import { invalidSpec } from './problems.ts';
import { PodSettings } from './schema.ts';

const CONTAINER_EXTRAS = ['livenessProbe', 'readinessProbe', 'startupProbe', 'securityContext'];

/** `{a: x}` as `[{[nameKey]: 'a', [valueKey]: x}]`. */
function asList(map: unknown, nameKey: string, valueKey: string): unknown {
  return isFields(map) ? Object.entries(map).map(([name, value]) => ({ [nameKey]: name, [valueKey]: value })) : map;
}

/** Moves `keys` into a map of their own. */
function split(fields: Fields, keys: string[]): [moved: Fields, rest: Fields] {
  const entries = Object.entries(fields);
  return [
    Object.fromEntries(entries.filter(([key]) => keys.includes(key))),
    Object.fromEntries(entries.filter(([key]) => !keys.includes(key))),
  ];
}

function container({ config, files, ...rest }: Fields, index: number): Fields {
  const newer = ['envConfig', 'volumeConfig'].find((key) => key in rest);
  if (newer) throw invalidSpec(`containers[${index}].${newer} needs "version: 3"`);
  const volumeConfig = eachOf(files, (set) => ({ ...set, files: asList(set.files, 'path', 'content') }));
  return { ...rest, envConfig: config, volumeConfig };
}

function account({ global, rules, ...rest }: Fields): Fields {
  return rules === undefined ? rest : { ...rest, roles: [{ global, rules }] };
}

function resources(old: Fields): Fields {
  return {
    ...old,
    serviceAccounts: eachOf(old.serviceAccounts, account),
    customResourceDefinitions: asList(old.customResourceDefinitions, 'name', 'spec'),
    mutatingWebhookConfigurations: asList(old.mutatingWebhookConfigurations, 'name', 'webhooks'),
    validatingWebhookConfigurations: asList(old.validatingWebhookConfigurations, 'name', 'webhooks'),
  };
}

export function fromVersion2(spec: Fields): Fields {
  const { containers, serviceAccount, kubernetesResources } = spec;
  return {
    ...spec,
    version: 3,
    containers: eachOf(containers, container),
    serviceAccount: isFields(serviceAccount) ? account(serviceAccount) : serviceAccount,
    kubernetesResources: isFields(kubernetesResources) ? resources(kubernetesResources) : kubernetesResources,
  };
}

/** The oldest form lists init containers apart, and has Kubernetes' settings among its own. */
export function fromUnversioned({ initContainers = [], customResourceDefinitions, ...spec }: Fields): Fields {
  const { containers, kubernetesResources = {} } = spec;
  if (!Array.isArray(initContainers)) throw invalidSpec('initContainers must be a list');
  if (!isFields(kubernetesResources)) throw invalidSpec('kubernetesResources must be a map');
  const inits = eachOf(initContainers, (init) => ({ ...init, init: true })) as unknown[];
  const [pod, rest] = split(spec, Object.keys(PodSettings.shape));
  return fromVersion2({
    ...rest,
    containers: eachOf(Array.isArray(containers) ? [...containers, ...inits] : containers, (old) => {
      const [kubernetes, own] = split(old, CONTAINER_EXTRAS);
      return Object.keys(kubernetes).length > 0 ? { kubernetes, ...own } : own;
    }),
    kubernetesResources: { pod, customResourceDefinitions, ...kubernetesResources },
  });
}
