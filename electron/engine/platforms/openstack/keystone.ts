import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { parseJson } from '../../../../shared/common/json.ts';
import { type HttpRequest, httpRequest } from '../cloud/http.ts';
import type { HttpResponse } from '../../../../shared/node/http/http.ts';
import { isUnchecked, loginOf } from './login.ts';

const Endpoint = z.object({ interface: z.string(), url: z.string(), region: z.string().nullish() });
const Token = z.object({
  user: z.object({ id: z.string(), name: z.string() }),
  roles: z.array(z.object({ name: z.string() })).default([]),
  application_credential: z.object({ id: z.string() }).optional(),
  project: z.object({ id: z.string(), name: z.string() }),
  catalog: z.array(z.object({ type: z.string(), endpoints: z.array(Endpoint) })).default([]),
});
/** Each service wraps its message in a key of its own choosing. */
const ErrorBody = z.record(z.string(), z.object({ message: z.string() }));

export type Session = z.infer<typeof Token> & { token: string };

export async function call<Shape>(
  url: URL,
  shape: z.ZodType<Shape>,
  answers: Answers,
  request: HttpRequest,
): Promise<{ body: Shape; response: HttpResponse }> {
  const headers = { accept: 'application/json', 'content-type': 'application/json', ...request.headers };
  const response = await httpRequest(url, {
    ...request,
    headers,
    ca: answers.variables.OPENSTACK_CACERT,
    insecure: isUnchecked(answers),
  });
  const json = parseJson(response.text);
  const body = shape.safeParse(json);
  if (response.status < 300 && body.success) return { body: body.data, response };
  const words = Object.values(ErrorBody.safeParse(json).data ?? {})[0]?.message;
  if (response.status === 401) {
    throw new SlipwayError('credentials-refused', `${url.host} refused the sign-in: ${words ?? 'HTTP 401'}`, {
      remedy: 'Check the credentials, and with a password also the domain and the project.',
    });
  }
  const what = words
    ? `refused the request: ${words}`
    : `did not answer ${url.pathname} as OpenStack does (HTTP ${response.status}).`;
  throw new SlipwayError('cloud-refused', `${url.host} ${what}`, {
    remedy: 'Check the address and this account’s roles, then try again.',
  });
}

/** `path` under an API's version, which an address may or may not already end in. */
export function versioned(base: string, version: string, path: string): URL {
  const root = base.replace(/\/+$/, '');
  return new URL(`${root.endsWith(`/${version}`) ? root : `${root}/${version}`}/${path}`);
}

export async function signIn(answers: Answers, signal: AbortSignal): Promise<Session> {
  const { user, project, credential } = loginOf(answers);
  const auth = credential
    ? {
        identity: {
          methods: ['application_credential'],
          application_credential: { ...credential, ...(credential.name && { user }) },
        },
      }
    : { identity: { methods: ['password'], password: { user } }, scope: { project } };
  const url = versioned(answers.variables.OPENSTACK_AUTH_URL ?? '', 'v3', 'auth/tokens');
  const { body, response } = await call(url, z.object({ token: Token }), answers, {
    body: JSON.stringify({ auth }),
    signal,
  });
  return { ...body.token, token: String(response.headers['x-subject-token']) };
}

/** Those of the chosen interface, in any region. */
export function endpointsOf({ catalog }: Session, service: string, { variables }: Answers): z.infer<typeof Endpoint>[] {
  return catalog
    .flatMap(({ type, endpoints }) => (type === service ? endpoints : []))
    .filter((endpoint) => endpoint.interface === variables.OPENSTACK_INTERFACE);
}

export function addressOf(session: Session, service: string, answers: Answers): string | undefined {
  const wanted = answers.variables.OPENSTACK_REGION_NAME;
  return endpointsOf(session, service, answers).find(({ region }) => !wanted || region === wanted)?.url;
}
