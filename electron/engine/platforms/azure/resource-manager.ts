// Azure Resource Manager, signed in to as the service principal or through the `az` login.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { getJson, requestToken, signedAssertion } from '../cloud/token-api.ts';
import { loginToken } from './login-token.ts';
import { environmentOf } from './environments.ts';
import { usesLogin, WITH_CERTIFICATE } from './questions.ts';

/** `path` is below the subscription, and has its query. */
export interface Subscription {
  get: <Shape>(path: string, shape: z.ZodType<Shape>) => Promise<Shape>;
  /** Every page of a collection. */
  list: <Item>(path: string, item: z.ZodType<Item>) => Promise<Item[]>;
}

async function proofOf({ variables }: Answers, audience: string): Promise<Record<string, string>> {
  if (variables.CLUSTER_IDENTITY_TYPE !== WITH_CERTIFICATE)
    return { client_secret: variables.AZURE_CLIENT_SECRET ?? '' };
  const { certificate, key } = await (await import('./certificate.ts')).readCertificate(variables);
  const x5t = Buffer.from(certificate.fingerprint.replaceAll(':', ''), 'hex').toString('base64url');
  const client = variables.AZURE_CLIENT_ID;
  return {
    client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
    client_assertion: await signedAssertion(
      key,
      { x5t },
      { aud: audience, iss: client, sub: client, jti: randomUUID() },
    ),
  };
}

async function tokenOf(answers: Answers, signal: AbortSignal): Promise<string> {
  if (usesLogin(answers)) return (await loginToken(answers, signal)).token;
  const { AZURE_TENANT_ID = '', AZURE_CLIENT_ID = '' } = answers.variables;
  const { authority, audience } = environmentOf(answers.variables);
  const signIn = `${authority}${encodeURIComponent(AZURE_TENANT_ID)}/oauth2/v2.0/token`;
  return requestToken(
    signIn,
    {
      grant_type: 'client_credentials',
      client_id: AZURE_CLIENT_ID,
      scope: `${audience}/.default`,
      ...(await proofOf(answers, signIn)),
    },
    { remedy: 'Check the tenant and client IDs, and that the secret or certificate has not expired.', signal },
  );
}

export async function openSubscription(
  answers: Answers,
  signal: AbortSignal,
  id = answers.variables.AZURE_SUBSCRIPTION_ID ?? '',
): Promise<Subscription> {
  const { resourceManager } = environmentOf(answers.variables);
  const token = await tokenOf(answers, signal);
  const get: Subscription['get'] = (path, shape) =>
    getJson(`${resourceManager}/subscriptions/${encodeURIComponent(id)}${path}`, token, shape, {
      what: 'a look at the subscription',
      remedy: 'Check the subscription ID, and that this sign-in has the Contributor role on it.',
      signal,
    });
  async function list<Item>(path: string, item: z.ZodType<Item>): Promise<Item[]> {
    const { value, nextLink } = await get(path, z.object({ value: z.array(item), nextLink: z.url().nullish() }));
    // Only the link's query is taken, so that the token goes nowhere else.
    return nextLink ? [...value, ...(await list(path.replace(/\?.*/, '') + new URL(nextLink).search, item))] : value;
  }
  return { get, list };
}
