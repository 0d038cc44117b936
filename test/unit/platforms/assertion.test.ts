import { generateKeyPairSync, verify } from 'node:crypto';
import { expect, test } from 'vitest';
import { signedAssertion } from '../../../electron/engine/platforms/cloud/token-api.ts';

test('an assertion is signed by the key and lasts ten minutes', async () => {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const parts = (await signedAssertion(privateKey, { kid: 'one' }, { aud: 'cloud' })).split('.');
  const [header, claims, signature] = parts.map((part) => Buffer.from(part, 'base64url'));
  expect(verify('sha256', Buffer.from(parts.slice(0, 2).join('.')), publicKey, signature)).toBe(true);
  const { aud, iat, exp } = JSON.parse(String(claims));
  expect([JSON.parse(String(header)), aud]).toEqual([{ alg: 'RS256', typ: 'JWT', kid: 'one' }, 'cloud']);
  expect(exp - iat).toBeCloseTo(600, -1);
});

test('a key that is too short is refused by name', () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  expect(() => signedAssertion(privateKey, {}, {})).toThrow('shorter than 2048 bits');
});
