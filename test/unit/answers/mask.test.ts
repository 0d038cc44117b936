import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { innerSecrets, unfolded } from '../../../electron/engine/answers/inner-secrets.ts';
import { masker } from '../../../electron/engine/answers/mask.ts';
import { MASK } from '../../../shared/common/masking.ts';

const PASSWORD = `it's: #1 a$b$&c "<\\é>`;
const base64 = (text: string) => Buffer.from(text).toString('base64');
const secrets = fc.oneof(fc.string({ minLength: 8 }), fc.string({ unit: 'grapheme', minLength: 8 }));

test.each([
  ['as it is', PASSWORD],
  ['in JSON', String.raw`it's: #1 a$b$&c \"<\\é>`],
  ["in Go's JSON", String.raw`it's: #1 a$b$\u0026c \"\u003c\\é\u003e`],
  ['in JSON that a log has quoted', String.raw`it's: #1 a$b$&c \\\"<\\\\é>`],
  ['in a URL', encodeURIComponent(PASSWORD)],
  ["in a URL's password, as Go writes it", 'it%27s%3A%20%231%20a$b$&c%20%22%3C%5C%C3%A9%3E'],
  ['in a form', 'it%27s%3A+%231+a%24b%24%26c+%22%3C%5C%C3%A9%3E'],
  ['in YAML', `it''s: #1 a$b$&c "<\\é>`],
  ['in XML', 'it&#39;s: #1 a$b$&amp;c &#34;&lt;\\é&gt;'],
  ['as basic authentication', base64(`admin:${PASSWORD}`)],
  ['in JSON in base64', base64(JSON.stringify({ password: PASSWORD }))],
])('a password is masked %s', (_how, written) => {
  expect(masker([PASSWORD])(`refused (${written}), twice (${written})`)).toBe(`refused (${MASK}), twice (${MASK})`);
});

test('base64 that holds a secret anywhere is masked whole, also when encoded twice', async () => {
  const property = fc.property(secrets, fc.string(), fc.string(), fc.string(), (secret, before, after, outer) => {
    const holder = Buffer.from(before + secret + after);
    for (const text of [
      holder.toString('base64'),
      holder.toString('base64url'),
      base64(outer + holder.toString('base64')),
    ])
      expect(masker([secret])(`«${text}»`)).toBe(`«${MASK}»`);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('secrets that overlap leave no part of either', () => {
  expect(masker(['abcdef', 'defghi'])('(abcdefghi)')).toBe(`(${MASK})`);
});

test('other text is left alone, whatever is empty or short', () => {
  const line = `a cluster ${base64('of something else')}`;
  expect(masker([PASSWORD, '', 'a'])(line)).toBe(line);
});

test.each([
  ['clouds.yaml', 'clouds:\n  a:\n    auth: {username: me, password: "0123: x"}\n', ['0123: x']],
  ['an AWS profile', '[default]\r\naws_access_key_id = AKIA\r\naws_secret_access_key = a/b+c\r\n', ['a/b+c']],
  ['a key file', '{"token_uri": "https://a", "private_key_id": "1", "private_key": "k"}', ['k']],
  [
    'PEM',
    '-----BEGIN CERTIFICATE-----\nAA\n-----END CERTIFICATE-----\n-----BEGIN PRIVATE KEY-----\nBB\n-----END',
    ['BB'],
  ],
])('the secrets inside %s are found, plain or base64', (_what, document, expected) => {
  expect(innerSecrets(document)).toEqual(expected);
  expect(innerSecrets(base64(document))).toEqual(expected);
});

test('any text can be unfolded', async () => {
  const pieces = fc.constantFrom('password', ': ', '=', '\n', '[', '{', '"', '*a', '&a ', '---', '? ', 'x');
  const property = fc.property(fc.array(pieces), (parts) => {
    expect(unfolded(parts.join(''))).toContain(parts.join(''));
  });
  await fc.assert(property, { seed: 2, numRuns: 500 });
  expect(unfolded('['.repeat(10_000))).toContain('['.repeat(10_000));
});

test('a credentials file that is mostly padding is still read', () => {
  expect(unfolded(`${' '.repeat(250_000)}password: hunter2`)).toContain('hunter2');
});
