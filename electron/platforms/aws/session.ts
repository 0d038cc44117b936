// Credentials and settings for the SDK's clients. The SDK's default chain is never used: it ends at instance metadata.
import { fromIni } from '@aws-sdk/credential-provider-ini';
import type { Answers } from '../../../shared/answers.ts';
import { messageOf, SlipwayError } from '../../../shared/errors.ts';
import { unlessAborted } from '../../process/wait.ts';
import { httpRequest } from '../cloud/http.ts';
import { chainOf, type Profile, readProfiles } from './profiles.ts';
import { type AccessKey, signInOf } from './sign-in.ts';

/** Where to ask until a region is chosen. */
const FIRST_REGION = 'us-east-1';

export type Credentials = AccessKey & { expiration?: Date };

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
  credentials: () => Promise<Credentials>;
}

/** Through our own client, for the same proxy, authorities and limits as on every other cloud. */
function transport(endpoint: string | undefined, signal: AbortSignal): Transport {
  async function handle(request: SdkRequest): Promise<{ response: object }> {
    const { protocol, hostname, port, path, query, method, headers } = request;
    const url = new URL(`${protocol}//${hostname}${port ? `:${port}` : ''}${path}`);
    url.search = new URLSearchParams(query).toString();
    const body = request.body && Buffer.from(request.body).toString();
    const answer = await httpRequest(url, { method, headers, body, signal });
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
  const chain = usableChain(profile, await readProfiles());
  const clientConfig = transport(variables.AWS_ENDPOINT_URL ?? chain[0]?.endpoint_url, signal);
  const region = variables.AWS_REGION ?? chain[0]?.region ?? FIRST_REGION;
  const resolve = fromIni({ profile, ignoreCache: true, clientConfig, parentClientConfig: { region } });
  const credentials = (): Promise<Credentials> =>
    unlessAborted(resolve(), signal).catch((error: unknown) => {
      throw error instanceof SlipwayError ? error : profileFailure(profile, chain, error);
    });
  return { ...clientConfig, region, credentials };
}

function usableChain(name: string, profiles: Map<string, Profile>): Profile[] {
  const refusal = (why: string, remedy: string): SlipwayError =>
    new SlipwayError('aws-credentials', `The AWS profile "${name}" ${why}.`, { remedy });
  const chain = chainOf(name, profiles);
  if (chain.length === 0) {
    const others = profiles.size > 0 ? ` (${[...profiles.keys()].join(', ')})` : '';
    throw refusal(
      'is not in your AWS config or credentials file',
      `Set AWS_PROFILE to a profile that is${others}, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.`,
    );
  }
  const exportThem = `Use another profile, or the access key from \`aws configure export-credentials --profile ${name}\`.`;
  if (chain.some((one) => one.credential_source && one.credential_source !== 'Environment')) {
    throw refusal('takes its credentials from instance or container metadata, which Slipway never asks', exportThem);
  }
  if (chain.some((one) => one.role_arn && one.mfa_serial)) {
    throw refusal('needs an MFA code at each sign-in, which Slipway cannot ask for', exportThem);
  }
  return chain;
}

function profileFailure(name: string, chain: Profile[], cause: unknown): SlipwayError {
  const origin = chain.at(-1) ?? {};
  const sourceName = chain.at(-2)?.source_profile ?? name;
  const remedy =
    origin.sso_session || origin.sso_start_url
      ? `Run \`aws sso login --profile ${sourceName}\`, then try again.`
      : `Check that \`aws sts get-caller-identity --profile ${name}\` works, then try again.`;
  const message = `Cannot sign in with the AWS profile "${name}": ${messageOf(cause).trim()}`;
  return new SlipwayError('aws-credentials', message, { remedy, cause });
}
