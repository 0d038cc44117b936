import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Answers } from '../../../shared/answers.ts';
import { SlipwayError } from '../../../shared/errors.ts';
import type { FoundAccount } from '../../../shared/platforms.ts';
import type { Account } from '../cloud/cloud.ts';
import { getJson, requestToken, signedAssertion } from '../cloud/token-api.ts';
import { environmentOf } from './environments.ts';
import { QUESTIONS, WITH_CERTIFICATE, WITH_SECRET } from './questions.ts';

const Subscription = z.object({ displayName: z.string(), state: z.string() });
const Locations = z.object({
  value: z.array(
    z.object({
      name: z.string(),
      displayName: z.string(),
      metadata: z.object({ regionType: z.string().optional() }).optional(),
    }),
  ),
});

async function proofOf({ variables }: Answers, audience: string): Promise<Record<string, string>> {
  if (variables.CLUSTER_IDENTITY_TYPE !== WITH_CERTIFICATE)
    return { client_secret: variables.AZURE_CLIENT_SECRET ?? '' };
  const { certificate, key } = await (await import('./certificate.ts')).readCertificate(variables);
  const x5t = Buffer.from(certificate.fingerprint.replaceAll(':', ''), 'hex').toString('base64url');
  const client = variables.AZURE_CLIENT_ID;
  return {
    client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
    client_assertion: signedAssertion(key, { x5t }, { aud: audience, iss: client, sub: client, jti: randomUUID() }),
  };
}

/** `path` is below the subscription. */
async function read<Shape>(
  answers: Answers,
  path: string,
  shape: z.ZodType<Shape>,
  signal: AbortSignal,
): Promise<Shape> {
  const { AZURE_TENANT_ID = '', AZURE_CLIENT_ID = '', AZURE_SUBSCRIPTION_ID = '' } = answers.variables;
  const { authority, audience, resourceManager } = environmentOf(answers.variables);
  const signIn = `${authority}${encodeURIComponent(AZURE_TENANT_ID)}/oauth2/v2.0/token`;
  const token = await requestToken(
    signIn,
    {
      grant_type: 'client_credentials',
      client_id: AZURE_CLIENT_ID,
      scope: `${audience}/.default`,
      ...(await proofOf(answers, signIn)),
    },
    { remedy: 'Check the tenant and client IDs, and that the secret or certificate has not expired.', signal },
  );
  const url = `${resourceManager}/subscriptions/${encodeURIComponent(AZURE_SUBSCRIPTION_ID)}${path}?api-version=2022-12-01`;
  return getJson(url, token, shape, {
    what: 'a look at the subscription',
    remedy: 'Check the subscription ID, and give the service principal the Contributor role on it.',
    signal,
  });
}

function inEnvironment(env: NodeJS.ProcessEnv): FoundAccount[] {
  const given: NodeJS.ProcessEnv = {
    ...env,
    AZURE_CLIENT_ID: env.AZURE_CLIENT_ID || env.AZURE_CLIENT_ID_USER_ASSIGNED_IDENTITY,
  };
  const ways = [
    { type: WITH_SECRET, proof: 'AZURE_CLIENT_SECRET', words: 'a client secret' },
    { type: WITH_CERTIFICATE, proof: 'AZURE_CLIENT_CERTIFICATE_PATH', words: 'a certificate' },
  ];
  const proven = ways.filter(({ proof }) => given[proof]);
  if (!given.AZURE_CLIENT_ID) return [];
  return (proven.length > 0 ? proven : [{ type: WITH_SECRET, words: 'its secret still to be given' }]).map(
    ({ type, words }) => {
      const asked = QUESTIONS.filter(({ when }) => !when || when.is.includes(type));
      const found = asked.flatMap(({ variable }) => (given[variable] ? [[variable, given[variable]] as const] : []));
      return {
        label: `Application ${given.AZURE_CLIENT_ID}, with ${words}`,
        source: 'the environment',
        variables: { ...Object.fromEntries(found), CLUSTER_IDENTITY_TYPE: type },
      };
    },
  );
}

export const account: Account = {
  find: (env) => Promise.resolve(inEnvironment(env)),

  async test(answers, signal) {
    const { displayName, state } = await read(answers, '', Subscription, signal);
    if (state === 'Disabled' || state === 'Deleted') {
      throw new SlipwayError('cloud-refused', `The subscription "${displayName}" is ${state.toLowerCase()}.`, {
        remedy: 'Reactivate it in the Azure portal, or name another.',
      });
    }
    const identity = `Application ${answers.variables.AZURE_CLIENT_ID} in the subscription "${displayName}"`;
    return { status: 'connected', identity };
  },

  async list(variable, answers, signal) {
    if (variable !== 'AZURE_LOCATION') return [];
    const { value } = await read(answers, '/locations', Locations, signal);
    return value
      .filter(({ metadata }) => metadata?.regionType !== 'Logical')
      .map(({ name, displayName }) => ({ value: name, label: displayName, detail: name }))
      .toSorted((one, other) => one.label.localeCompare(other.label));
  },
};
