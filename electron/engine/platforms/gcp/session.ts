// Signs in as Google's libraries do, and asks Google's APIs. Nothing here changes anything.
import { createPrivateKey } from 'node:crypto';
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { getJson, requestToken, signedAssertion } from '../cloud/token-api.ts';
import { type Credentials, projectOf, readCredentials, type SourceCredentials, TOKEN_URL } from './credentials.ts';
import { LOGIN_COMMAND } from './gcloud.ts';

export const CLOUD_PLATFORM_SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const MAX_PAGES = 10;

const APIS = {
  compute: { root: 'compute/v1', title: 'Compute Engine', role: 'Compute Admin' },
  container: { root: 'v1', title: 'Kubernetes Engine', role: 'Kubernetes Engine Admin' },
  iam: { root: 'v1', title: 'Identity and Access Management', role: 'Security Reviewer' },
  cloudresourcemanager: { root: 'v1', title: 'Cloud Resource Manager', role: 'Security Reviewer' },
};
type Api = keyof typeof APIS;

export const Named = z.object({ name: z.string() });
const Paged = z.object({ nextPageToken: z.string().optional() });

export interface Session {
  credentials: Credentials;
  /** Who signed in, for a sentence. */
  who: string;
  project: string;
  /** With a `body`, it is a POST. */
  ask: <Shape>(api: Api, path: string, shape: z.ZodType<Shape>, body?: object) => Promise<Shape>;
  /** From Compute Engine. `path` is below the project, unless it starts with `projects/`. */
  get: <Shape>(path: string, shape: z.ZodType<Shape>) => Promise<Shape>;
  /** The entries under `key` on the first ten pages. */
  list: <Item>(api: Api, path: string, key: string, item: z.ZodType<Item>) => Promise<Item[]>;
}

async function sourceToken(source: SourceCredentials, answers: Answers, signal: AbortSignal): Promise<string> {
  if (source.type === 'authorized_user') {
    const { client_id, client_secret, refresh_token } = source;
    const isCopy = answers.variables.GCP_KEY_FORM !== 'gcloud';
    const use = isCopy ? ', and set GCP_KEY_FORM to gcloud (for a cluster, with `slipway cluster credentials`)' : '';
    return requestToken(
      TOKEN_URL,
      { grant_type: 'refresh_token', client_id, client_secret, refresh_token },
      { remedy: `The login may have expired. Run \`${LOGIN_COMMAND}\`${use}. Then try again.`, signal },
    );
  }
  const assertion = await signedAssertion(
    createPrivateKey(source.private_key),
    { kid: source.private_key_id },
    { iss: source.client_email, aud: source.token_uri, scope: CLOUD_PLATFORM_SCOPE },
  );
  const remedy = 'Check that the key and its service account still exist, and that this computer’s clock is right.';
  const grant = { grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', assertion };
  return requestToken(source.token_uri, grant, { remedy, signal });
}

async function tokenOf({ file, source, email }: Credentials, answers: Answers, signal: AbortSignal): Promise<string> {
  const token = await sourceToken(source, answers, signal);
  if (file.type !== 'impersonated_service_account') return token;
  const Granted = z.object({ accessToken: z.string().regex(/^[!-~]+$/) });
  const granted = await getJson(file.service_account_impersonation_url, token, Granted, {
    what: `a token for ${email}`,
    remedy: `Turn on the IAM Service Account Credentials API, and get the Service Account Token Creator role on ${email}.`,
    body: { delegates: file.delegates ?? undefined, scope: [CLOUD_PLATFORM_SCOPE], lifetime: '3600s' },
    signal,
  });
  return granted.accessToken;
}

export async function signIn(answers: Answers, signal: AbortSignal): Promise<Session> {
  const credentials = await readCredentials(answers.variables);
  const project = projectOf(credentials, answers.variables);
  const token = await tokenOf(credentials, answers, signal);
  const { universe_domain: domain = 'googleapis.com', quota_project_id: billed } = credentials.file;
  const who = credentials.email ?? 'your gcloud login';
  const ask: Session['ask'] = (api, path, shape, body) => {
    const { root, title, role } = APIS[api];
    return getJson(`https://${api}.${domain}/${root}/${path}`, token, shape, {
      what: `a look at ${path.split('?')[0]}`,
      remedy: `Check the project ID, turn on its ${title} API, and give ${who} the ${role} role.`,
      headers: billed ? { 'x-goog-user-project': billed } : {},
      body,
      signal,
    });
  };
  return {
    credentials,
    who,
    project,
    ask,
    get: (path, shape) => ask('compute', path.startsWith('projects/') ? path : `projects/${project}${path}`, shape),
    async list(api, path, key, item) {
      const Page = z.intersection(Paged, z.object({ [key]: z.array(item).default([]) }));
      const items = [];
      let query = '';
      for (let count = 0; count < MAX_PAGES; count++) {
        const page = await ask(api, path + query, Page);
        items.push(...(page[key] ?? []));
        if (!page.nextPageToken) break;
        query = `?pageToken=${encodeURIComponent(page.nextPageToken)}`;
      }
      return items;
    },
  };
}
