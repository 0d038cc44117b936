// One repository of an OCI registry, with either kind of login that registries use.
import http, { type IncomingHttpHeaders } from 'node:http';
import https from 'node:https';
import { codeOf, InputError, messageOf, SlipwayError } from '../../../shared/errors.ts';
import type { RegistryCredentials } from '../../kube/pull-secret.ts';

const SILENCE_LIMIT_MS = 120_000;
/** All that is read of an answer is a token or an error. */
const MAX_ANSWER_BYTES = 1024 ** 2;
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const PATH_PART = /^[a-z\d]+(([._]|__|-+)[a-z\d]+)*$/;

interface Message {
  headers?: Record<string, string>;
  body?: Buffer;
}

interface Reply {
  url: URL;
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** The address of a repository's API. As everywhere, a first part with no dot or port means Docker Hub. */
export function repositoryUrl(repository: string): URL {
  const parts = repository.split('/');
  const named = /[.:]|^localhost$/.test(parts[0] ?? '') ? parts.shift() : undefined;
  const host = named === undefined || named === 'docker.io' ? 'registry-1.docker.io' : named;
  const url = /^[\w.:[\]-]+$/.test(host) ? URL.parse(`https://${host}/v2/${parts.join('/')}/`) : null;
  if (url && parts.every((part) => PATH_PART.test(part))) return url;
  throw new InputError('invalid-repository', `${JSON.stringify(repository)} is not an image repository.`, {
    remedy: 'Give a host and a lower-case path, with no scheme or tag, such as registry.example.test/team.',
  });
}

export class Registry {
  readonly host: string;
  readonly #base: URL;
  readonly #basic: string | undefined;
  readonly #signal: AbortSignal;
  readonly #agent: https.Agent;
  #authorization: string | undefined;

  constructor(repository: string, credentials: RegistryCredentials | undefined, signal: AbortSignal) {
    this.#base = repositoryUrl(repository);
    this.host = this.#base.host;
    this.#basic =
      credentials && `Basic ${Buffer.from(`${credentials.username}:${credentials.password}`).toString('base64')}`;
    this.#signal = signal;
    this.#agent = new https.Agent({ keepAlive: true, proxyEnv: isLoopback(this.#base) ? undefined : process.env });
  }

  /** `where` is a path inside the repository, or an address that the registry gave. */
  async send(method: string, where: string | URL, expected: readonly number[], message: Message = {}): Promise<Reply> {
    const attempt = (): Promise<Reply> => {
      const url = new URL(where, this.#base);
      const authorization = url.origin === this.#base.origin ? this.#authorization : undefined;
      const headers = { ...message.headers, ...(authorization && { authorization }) };
      return this.#request(method, url, { ...message, headers });
    };
    let reply = await attempt().catch((error: unknown) => {
      // As with Docker, only a registry on this machine may go without TLS.
      const isPlain = error instanceof Error && codeOf(error.cause) === 'EPROTO';
      if (!isPlain || !isLoopback(this.#base)) throw error;
      this.#base.protocol = 'http:';
      return attempt();
    });
    if (reply.status === 401 && reply.url.origin === this.#base.origin) {
      this.#authorization = await this.#logIn(reply.headers['www-authenticate'] ?? '');
      reply = await attempt();
    }
    if (expected.includes(reply.status)) return reply;
    throw this.#refusal(reply);
  }

  [Symbol.dispose](): void {
    this.#agent.destroy();
  }

  async #logIn(challenge: string): Promise<string | undefined> {
    if (!/^bearer /i.test(challenge)) return this.#basic;
    const field = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1] ?? '';
    const url = URL.parse(field('realm'));
    if (!url) throw this.#failure('it asks for a token without saying where to get one');
    url.searchParams.set('service', field('service'));
    url.searchParams.set('scope', `repository:${this.#base.pathname.slice('/v2/'.length, -1)}:pull,push`);
    const reply = await this.#request('GET', url, { headers: this.#basic ? { authorization: this.#basic } : {} });
    if (reply.status !== 200) throw this.#refusal(reply);
    const { token, access_token } = jsonIn<{ token: string; access_token: string }>(reply);
    return `Bearer ${token ?? access_token}`;
  }

  async #request(method: string, url: URL, { headers, body }: Message): Promise<Reply> {
    const isSecure = url.protocol === 'https:';
    if (!isSecure && !(isLoopback(url) && isLoopback(this.#base))) {
      throw this.#failure(`it points to ${url.origin}, which is not encrypted`);
    }
    const options = { method, headers, signal: this.#signal, timeout: SILENCE_LIMIT_MS };
    try {
      const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
        const sent = isSecure
          ? https.request(url, { ...options, agent: this.#agent }, resolve)
          : http.request(url, { ...options, agent: false }, resolve);
        sent.on('timeout', () => sent.destroy(new Error('it stopped answering'))).on('error', reject);
        sent.end(body);
      });
      return { url, status: response.statusCode ?? 0, headers: response.headers, text: await startOf(response) };
    } catch (cause) {
      this.#signal.throwIfAborted();
      throw new SlipwayError('registry-unreachable', `Cannot reach ${url.host}: ${messageOf(cause).trim()}`, {
        cause,
        remedy:
          "Check the repository's address. For a private authority, name its certificate in the extra-ca setting or NODE_EXTRA_CA_CERTS.",
      });
    }
  }

  #refusal(reply: Reply): SlipwayError {
    if (reply.status !== 401 && reply.status !== 403) {
      const said = jsonIn<{ errors: { message?: string }[] }>(reply).errors?.[0]?.message;
      return this.#failure(`it answered HTTP ${reply.status}${said ? ` (${said})` : ''}`);
    }
    const why = this.#basic ? 'refused the user name and password' : 'needs a user name and password';
    return new SlipwayError('registry-denied', `${this.host} ${why}.`, {
      remedy: 'Give a login that may push to that repository.',
    });
  }

  #failure(why: string): SlipwayError {
    return new SlipwayError('push-failed', `Cannot push to ${this.host}: ${why}.`, {
      remedy: 'Check that it is an OCI registry, that the repository exists and that it has room.',
    });
  }
}

async function startOf(response: AsyncIterable<Buffer>): Promise<string> {
  let received = Buffer.alloc(0);
  for await (const chunk of response) {
    received = Buffer.concat([received, chunk]);
    if (received.length > MAX_ANSWER_BYTES) break;
  }
  return received.toString();
}

function isLoopback(url: URL): boolean {
  return LOOPBACK_HOST.test(url.hostname);
}

function jsonIn<Fields>({ text }: Reply): Partial<Fields> {
  try {
    return { ...(JSON.parse(text) as Fields) };
  } catch {
    return {};
  }
}
