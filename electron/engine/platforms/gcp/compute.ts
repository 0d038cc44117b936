import type { z } from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { getJson, requestToken, signedAssertion } from '../cloud/token-api.ts';
import { readKey } from './key.ts';

type Get = <Shape>(path: string, shape: z.ZodType<Shape>) => Promise<Shape>;

export interface Compute {
  email: string;
  project: string;
  /** `path` is below the project, unless it starts with `projects/`. */
  get: Get;
  getFromGke: Get;
}

export async function signIn({ variables }: Answers, signal: AbortSignal): Promise<Compute> {
  const { fields, privateKey, project } = await readKey(variables);
  async function tokenFor(scope: string): Promise<string> {
    const assertion = await signedAssertion(
      privateKey,
      { kid: fields.private_key_id },
      { iss: fields.client_email, aud: fields.token_uri, scope: `https://www.googleapis.com/auth/${scope}` },
    );
    return requestToken(
      fields.token_uri,
      { grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', assertion },
      {
        remedy: 'Check that the key and its service account still exist, and that this computer’s clock is right.',
        signal,
      },
    );
  }
  const token = await tokenFor('compute.readonly');
  return {
    email: fields.client_email,
    project,
    get(path, shape) {
      const whole = path.startsWith('projects/') ? path : `projects/${project}${path}`;
      return getJson(`https://compute.${fields.universe_domain}/compute/v1/${whole}`, token, shape, {
        what: `a look at ${whole.split('?')[0]}`,
        remedy: `Check the project ID, turn on its Compute Engine API, and give ${fields.client_email} the Compute Admin role.`,
        signal,
      });
    },
    getFromGke: async (path, shape) =>
      getJson(`https://container.${fields.universe_domain}/v1/${path}`, await tokenFor('cloud-platform'), shape, {
        what: `a look at ${path}`,
        remedy: `Turn on the project’s Kubernetes Engine API, and give ${fields.client_email} the Kubernetes Engine Admin role.`,
        signal,
      }),
  };
}
