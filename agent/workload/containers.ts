// A spec's containers and volumes in Kubernetes' terms, and the ConfigMaps and Secrets that they need.
import { CONFIG_MAP, type Manifest, SECRET } from '../../shared/node/kube/objects.ts';
import { registryOf, pullSecretBody } from '../../shared/node/kube/pull-secret.ts';
import type { Container, PodBody } from '../../shared/node/kube/workloads.ts';
import type { SpecContainer, SpecVolume } from '../podspec/schema.ts';
import { type Blueprint, inModel } from './blueprint.ts';

function environmentOf({ envConfig }: SpecContainer): { env: object[]; envFrom: object[] } {
  const env: object[] = [];
  const envFrom: object[] = [];
  for (const name of Object.keys(envConfig).sort()) {
    const source = envConfig[name] ?? '';
    if (typeof source === 'string') {
      env.push({ name, value: source });
      continue;
    }
    const { field, resource, secret, 'config-map': configMap } = source;
    if (field) env.push({ name, valueFrom: { fieldRef: { fieldPath: field.path, apiVersion: field['api-version'] } } });
    if (resource) {
      const { 'container-name': containerName, ...rest } = resource;
      env.push({ name, valueFrom: { resourceFieldRef: { containerName, ...rest } } });
    }
    if (secret?.key) env.push({ name, valueFrom: { secretKeyRef: secret } });
    else if (secret) envFrom.push({ secretRef: { ...secret, key: undefined } });
    if (configMap?.key) env.push({ name, valueFrom: { configMapKeyRef: configMap } });
    else if (configMap) envFrom.push({ configMapRef: { ...configMap, key: undefined } });
  }
  return { env, envFrom };
}

function imageOf({ image, imageDetails }: SpecContainer): string {
  return imageDetails?.imagePath ?? image ?? '';
}

export function containerOf(container: SpecContainer): Container {
  const { name, imagePullPolicy, command, args, workingDir, ports, volumeConfig, kubernetes } = container;
  return {
    ...{ name, image: imageOf(container), imagePullPolicy, command, args, workingDir, ports },
    ...environmentOf(container),
    ...kubernetes,
    volumeMounts: volumeConfig.map((volume) => ({ name: volume.name, mountPath: volume.mountPath })),
  };
}

/** Several containers may mount one volume. */
function distinctVolumes({ spec }: Blueprint): SpecVolume[] {
  const all = spec.containers.flatMap(({ volumeConfig }) => volumeConfig);
  return [...new Map(all.map((volume) => [volume.name, volume])).values()];
}

const filesName = ({ application }: Blueprint, volume: string): string => `${application.name}-${volume}-config`;

/** A ConfigMap's keys allow fewer characters than a path does. */
const keyOf = (path: string, index: number): string => (/^\w[\w.-]{0,200}$/.test(path) ? path : `.file-${index}`);

export function volumesOf(blueprint: Blueprint): NonNullable<PodBody['volumes']> {
  return distinctVolumes(blueprint).map(({ name, files, hostPath, emptyDir, configMap, secret }) => {
    if (files) {
      const items = files.map(({ path, mode }, index) => ({ key: keyOf(path, index), path, mode }));
      return { name, configMap: { name: filesName(blueprint, name), items } };
    }
    if (configMap)
      return { name, configMap: { name: configMap.name, defaultMode: configMap.defaultMode, items: configMap.files } };
    if (secret)
      return { name, secret: { secretName: secret.name, defaultMode: secret.defaultMode, items: secret.files } };
    return { name, hostPath, emptyDir };
  });
}

export function inlineFiles(blueprint: Blueprint): Manifest[] {
  return distinctVolumes(blueprint).flatMap(({ name, files }) => {
    if (!files) return [];
    const data = Object.fromEntries(files.map(({ path, content }, index) => [keyOf(path, index), content]));
    return [inModel(blueprint.conf, CONFIG_MAP, { name: filesName(blueprint, name) }, { data })];
  });
}

export function pullSecrets({ conf, application, spec }: Blueprint): Manifest[] {
  return spec.containers.flatMap(({ name, imageDetails }) => {
    if (!imageDetails?.password) return [];
    const { imagePath, username = '', password } = imageDetails;
    const body = pullSecretBody({ [registryOf(imagePath)]: { username, password } });
    return [inModel(conf, SECRET, { name: `${application.name}-${name}-secret` }, body)];
  });
}
