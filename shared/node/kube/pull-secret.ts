// The Secret from which a kubelet takes its logins for registries.
import { parseJson } from '../../common/json.ts';
import { mapValues } from '../../common/maps.ts';
import { base64, type DataObject, secretData, textIn } from './objects.ts';

const FILE = '.dockerconfigjson';
/** The kubelet knows Docker Hub's login by this name only. */
export const DOCKER_HUB = 'https://index.docker.io/v1/';

export interface RegistryCredentials {
  username: string;
  password: string;
}

/** The name under which the kubelet looks for an image's login. */
export function registryOf(image: string): string {
  const host = /^([^/]*[.:][^/]*|localhost)\//.exec(image)?.[1];
  return host && host !== 'docker.io' ? host : DOCKER_HUB;
}

/** `logins` are by registry, or by a path in one. */
export function pullSecretBody(logins: Record<string, RegistryCredentials>): {
  type: string;
  data: Record<string, string>;
} {
  const auths = mapValues(logins, ({ username, password }) => ({
    username,
    password,
    auth: base64(`${username}:${password}`),
  }));
  return { type: 'kubernetes.io/dockerconfigjson', data: secretData({ [FILE]: JSON.stringify({ auths }) }) };
}

export function loginFor(image: string, secret: DataObject | undefined): RegistryCredentials | undefined {
  const config = parseJson(textIn(secret, FILE)) as { auths?: Record<string, RegistryCredentials> } | undefined;
  return config?.auths?.[registryOf(image)];
}
