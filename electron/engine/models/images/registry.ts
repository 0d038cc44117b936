// One repository of an OCI registry, with either kind of login that registries use.
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { parseJson } from '../../../../shared/common/json.ts';
import type { RegistryCredentials } from '../../../../shared/node/kube/pull-secret.ts';
import { lacksTls } from '../../../../shared/node/http/failures.ts';
import { type HttpRequest, type HttpResponse, requestText } from '../../../../shared/node/http/http.ts';
import { isLoopback } from '../../../../shared/node/http/proxy.ts';
import { repositoryUrl } from '../../settings/image-repository.ts';

const unreachable = {
  code: 'registry-unreachable',
  remedy: "Check the repository's address, your network, and HTTPS_PROXY and NO_PROXY, then try again.",
} as const;

type Message = Pick<HttpRequest, 'headers' | 'body'>;
type Reply = HttpResponse & { url: URL };

export class Registry {
  readonly host: string;
  readonly #base: URL;
  readonly #basic: string | undefined;
  readonly #signal: AbortSignal;
  #authorization: string | undefined;

  constructor(repository: string, credentials: RegistryCredentials | undefined, signal: AbortSignal) {
    this.#base = repositoryUrl(repository);
    this.host = this.#base.host;
    this.#basic =
      credentials && `Basic ${Buffer.from(`${credentials.username}:${credentials.password}`).toString('base64')}`;
    this.#signal = signal;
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
      const isPlain = error instanceof Error && lacksTls(error.cause);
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

  async #logIn(challenge: string): Promise<string | undefined> {
    if (!/^bearer /i.test(challenge)) return this.#basic;
    const field = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1] ?? '';
    const url = URL.parse(field('realm'));
    if (!url) throw this.#failure('it asks for a token without saying where to get one');
    url.searchParams.set('service', field('service'));
    url.searchParams.set('scope', `repository:${this.#base.pathname.slice('/v2/'.length, -1)}:pull,push`);
    const reply = await this.#request('GET', url, { headers: this.#basic ? { authorization: this.#basic } : {} });
    if (reply.status !== 200) throw this.#refusal(reply);
    const { token, access_token } = fieldsIn<{ token: string; access_token: string }>(reply);
    return `Bearer ${token ?? access_token}`;
  }

  async #request(method: string, url: URL, message: Message): Promise<Reply> {
    if (url.protocol !== 'https:' && !(isLoopback(url) && isLoopback(this.#base))) {
      throw this.#failure(`it points to ${url.origin}, which is not encrypted`);
    }
    const request = { ...message, method, isBulk: method === 'PUT', unreachable, signal: this.#signal };
    return { url, ...(await requestText(url, request)) };
  }

  #refusal(reply: Reply): SlipwayError {
    if (reply.status !== 401 && reply.status !== 403) {
      const said = fieldsIn<{ errors: { message?: string }[] }>(reply).errors?.[0]?.message;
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

function fieldsIn<Fields>(reply: Reply): Partial<Fields> {
  return { ...(parseJson(reply.text) as Fields) };
}
