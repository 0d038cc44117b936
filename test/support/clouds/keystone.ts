import { type Recorded, type Reply, startRecordingProxy } from '../recording-proxy.ts';

export const TOKEN = 'token-from-keystone';

export interface KeystoneOptions {
  /** The password or application credential secret that it accepts. */
  secret: string;
  services?: string[];
  regions?: string[];
  /** The id of the project that each further secret signs in to. */
  projects?: Record<string, string>;
  /** Answers for the other services, by path, with or without the query. Slipway finds nothing by name, and the rest are refused. */
  replies?: Record<string, unknown>;
}

/** A recorder on loopback that signs users in as Keystone does, and lists itself as every service. */
export async function startKeystone(options: KeystoneOptions) {
  const { secret, services = ['compute', 'network', 'image', 'load-balancer'], regions = ['one'], replies } = options;

  function signIn({ url, body }: Recorded): Reply {
    const { password, application_credential } = body
      ? JSON.parse(body).auth.identity
      : { password: { user: { password: secret } } };
    const id = { [secret]: 'p1', ...options.projects }[password?.user.password ?? application_credential?.secret];
    if (!id)
      return {
        status: 401,
        body: { error: { code: 401, message: 'The request you have made requires authentication.' } },
      };
    const catalog = services.map((type) => ({
      type,
      endpoints: regions.map((region) => ({
        interface: 'public',
        region,
        region_id: region,
        url: `${url.origin}/${region}/${type}/`,
      })),
    }));
    const token = {
      user: { id: 'u1', name: 'ada' },
      roles: [{ name: 'member' }],
      project: { id, name: 'lab' },
      expires_at: '2100-01-01T00:00:00Z',
      catalog,
    };
    return { status: body ? 201 : 200, headers: { 'x-subject-token': TOKEN }, body: { token } };
  }

  const recorder = await startRecordingProxy((request) => {
    const { pathname, search, searchParams } = request.url;
    const reply = replies?.[pathname + search] ?? replies?.[pathname];
    if (reply) return { body: reply };
    if (searchParams.has('name') && request.headers['user-agent'] === 'slipway')
      return { body: { networks: [], security_groups: [], loadbalancers: [] } };
    if (pathname !== '/v3/auth/tokens') return undefined;
    // A GET asks about a token.
    return request.body || request.headers['x-auth-token'] === TOKEN ? signIn(request) : undefined;
  });
  return Object.assign(recorder, { authUrl: `${recorder.origin}/v3` });
}
