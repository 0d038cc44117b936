import { formOf } from './provider-trial.ts';
import type { Recorded, Reply } from '../recording-proxy.ts';

export const API_KEY = 'a$b$&c_IbmCanary7f3c9d2e51-0123';
export const ACCOUNT_ID = '01234567890123456789012345678901';

const claims = { sub: 'ServiceId-trial', account: { bss: ACCOUNT_ID }, iat: 1_700_000_000, exp: 4_000_000_000 };
export const TOKEN = [JSON.stringify({ alg: 'RS256', typ: 'JWT' }), JSON.stringify(claims), 'unsigned']
  .map((part) => Buffer.from(part).toString('base64url'))
  .join('.');

/** IBM Cloud's sign-in, which knows one key. */
export function iam(request: Recorded): Reply | undefined {
  if (request.url.href !== 'https://iam.cloud.ibm.com/identity/token') return undefined;
  return formOf(request).apikey === API_KEY
    ? { body: { access_token: TOKEN, token_type: 'Bearer', expires_in: 3600, expiration: claims.exp } }
    : { status: 400, body: { errorCode: 'BXNIM0415E', errorMessage: 'Provided API key could not be found.' } };
}
