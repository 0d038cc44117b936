// Credentials and settings for the SDK's clients. The SDK's default chain is never used: it ends at instance metadata.
import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import type { Owner } from '../account.ts';
import { httpRequest } from '../cloud/http.ts';
import { addressesOf, originOf } from './origin.ts';
import { profileCredentials } from './profile-credentials.ts';
import { caBundleOf, readSharedFiles } from './shared-files.ts';
import { type Credentials, signInOf } from './sign-in.ts';

/** Where to ask until a region is chosen. */
const FIRST_REGION = 'us-east-1';

interface SdkRequest {
  method: string;
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  query?: Record<string, string>;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

interface Transport {
  endpoint: string | undefined;
  ignoreConfiguredEndpointUrls: true;
  defaultsMode: 'standard';
  requestHandler: { handle: (request: SdkRequest) => Promise<{ response: object }> };
}

/** What every client is made from. */
export interface Session extends Transport {
  region: string;
  /** The CAs in the profile's `ca_bundle`, in PEM. */
  ca?: string;
  useFipsEndpoint?: boolean;
  useDualstackEndpoint?: boolean;
  credentials: () => Promise<Credentials>;
}

/** Through our own client, for the same proxy, trust store and limits as on every other cloud. */
function transport(endpoint: string | undefined, signal: AbortSignal, ca?: string): Transport {
  async function handle(request: SdkRequest): Promise<{ response: object }> {
    const { protocol, hostname, port, path, query, method, headers } = request;
    const url = new URL(`${protocol}//${hostname}${port ? `:${port}` : ''}${path}`);
    url.search = new URLSearchParams(query).toString();
    const body = request.body && Buffer.from(request.body).toString();
    const answer = await httpRequest(url, { method, headers, body, ca, signal });
    return { response: { statusCode: answer.status, headers: answer.headers, body: Buffer.from(answer.text) } };
  }
  // The controller sees only the endpoint that the cluster keeps. The "auto" defaults mode asks instance metadata.
  return { endpoint, ignoreConfiguredEndpointUrls: true, defaultsMode: 'standard', requestHandler: { handle } };
}

export async function openSession({ variables }: Answers, signal: AbortSignal): Promise<Session> {
  const signIn = signInOf(variables);
  if ('key' in signIn) {
    return {
      ...transport(variables.AWS_ENDPOINT_URL, signal),
      region: variables.AWS_REGION ?? FIRST_REGION,
      credentials: () => Promise.resolve({ ...signIn.key }),
    };
  }
  const { profile } = signIn;
  const files = await readSharedFiles();
  const origin = originOf(profile, files);
  const { endpoint, region = FIRST_REGION, ...variant } = addressesOf(profile, files, variables);
  const ca = await caBundleOf(files.profiles.get(profile));
  const clientConfig = { ...transport(endpoint, signal, ca), ...variant };
  return {
    ...clientConfig,
    region,
    ca,
    credentials: profileCredentials(profile, origin, { clientConfig, region, signal }),
  };
}

interface Identity {
  account: string;
  arn: string;
}

/** The one call that needs no permission. */
export async function identityOf(session: Session): Promise<Identity> {
  const { Account: account, Arn: arn } = await new STSClient(session).send(new GetCallerIdentityCommand());
  if (account && arn) return { account, arn };
  throw new SlipwayError('aws-failed', `${session.endpoint ?? 'The server'} does not answer as AWS does.`, {
    remedy: 'Check the API endpoint and your proxy.',
  });
}

export async function ownerOf(session: Session): Promise<Owner> {
  const { account, arn } = await identityOf(session);
  return { noun: 'AWS account', id: account, holder: arn };
}
