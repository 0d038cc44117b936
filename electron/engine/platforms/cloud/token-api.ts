// What Azure, Google Cloud and IBM Cloud have in common: sign in for a token, then make JSON calls with it.
import type { KeyObject } from 'node:crypto';
import type { JWTPayload } from 'jose';
import { SignJWT } from 'jose/jwt/sign';
import * as z from 'zod';
import { InputError, SlipwayError } from '../../../../shared/common/errors.ts';
import { parseJson } from '../../../../shared/common/json.ts';
import { httpRequest } from './http.ts';
import type { HttpResponse } from '../../../../shared/node/http/http.ts';

const MAX_WORDS = 600;
const Message = z.object({ message: z.string() });
const ErrorBody = z.union([
  z.object({ error_description: z.string() }).transform((body) => body.error_description),
  z.object({ error: Message }).transform((body) => body.error.message),
  z.object({ errorMessage: z.string() }).transform((body) => body.errorMessage),
  z.object({ errors: z.tuple([Message], z.unknown()) }).transform((body) => body.errors[0].message),
  z.object({ error: z.string() }).transform((body) => body.error),
]);

export interface Call {
  /** Completes "… refused", such as `the sign-in`. */
  what: string;
  remedy: string;
  headers?: Record<string, string>;
  /** For a question that is asked with a POST. */
  body?: object;
  signal: AbortSignal;
}

function answerIn<Shape>(url: string, response: HttpResponse, shape: z.ZodType<Shape>, call: Call): Shape {
  const { host } = new URL(url);
  const body = parseJson(response.text);
  if (response.status >= 300) {
    const words = ErrorBody.safeParse(body).data?.split(/\r?\n/)[0]?.slice(0, MAX_WORDS) ?? `HTTP ${response.status}.`;
    const isDown = response.status >= 500;
    const code = isDown ? 'cloud-unreachable' : response.status === 404 ? 'cloud-not-found' : 'cloud-refused';
    throw new SlipwayError(code, `${host} refused ${call.what}: ${words}`, {
      remedy: isDown ? 'Check the cloud’s status page and your proxy, then try again.' : call.remedy,
    });
  }
  const parsed = shape.safeParse(body);
  if (parsed.success) return parsed.data;
  throw new SlipwayError('cloud-unreadable', `${host} answered ${call.what} with something that Slipway cannot read.`, {
    remedy: 'Check that no proxy or sign-in page stands between you and the cloud, then try again.',
  });
}

export async function requestToken(
  url: string,
  form: Record<string, string>,
  call: Omit<Call, 'what'>,
): Promise<string> {
  const response = await httpRequest(url, {
    headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' },
    body: new URLSearchParams(form).toString(),
    signal: call.signal,
  });
  const Token = z.object({ access_token: z.string().regex(/^[!-~]+$/) });
  return answerIn(url, response, Token, { ...call, what: 'the sign-in' }).access_token;
}

export async function getJson<Shape>(url: string, token: string, shape: z.ZodType<Shape>, call: Call): Promise<Shape> {
  const body = call.body && JSON.stringify(call.body);
  const headers = {
    ...call.headers,
    ...(body && { 'content-type': 'application/json' }),
    authorization: `Bearer ${token}`,
    accept: 'application/json',
  };
  return answerIn(url, await httpRequest(url, { headers, body, signal: call.signal }), shape, call);
}

/** RFC 7518 allows no less, and jose holds to that. */
const MIN_RSA_BITS = 2048;

/** A JSON Web Token that proves possession of an RSA key for the next ten minutes. */
export function signedAssertion(key: KeyObject, header: object, claims: JWTPayload): Promise<string> {
  if ((key.asymmetricKeyDetails?.modulusLength ?? 0) < MIN_RSA_BITS) {
    throw new InputError('unusable-key', `The account's RSA key is shorter than ${MIN_RSA_BITS} bits.`, {
      remedy: 'Give the account a new key, and use that.',
    });
  }
  const jwt = new SignJWT(claims).setProtectedHeader({ alg: 'RS256', typ: 'JWT', ...header });
  return jwt.setIssuedAt().setExpirationTime('10m').sign(key);
}
