// Choosing endpoints, and what the views mask.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkRoom } from '../../../electron/engine/models/relations/records.ts';
import { isSensitive } from '../../../electron/engine/models/relations/sensitive.ts';
import { InputError, toFailure } from '../../../shared/common/errors.ts';
import type { Endpoint } from '../../../shared/common/models/charm.ts';
import {
  checkRelationsFit,
  choosePairing,
  chooseRelation,
  parseEndpointRef,
} from '../../../shared/common/models/endpoints.ts';
import { type RelationRecord, relationText } from '../../../shared/common/models/relations.ts';

const endpoint = (role: Endpoint['role'], speaks: string, more = {}): Endpoint => ({
  ...{ role, interface: speaks, optional: false, scope: 'global' },
  ...more,
});
const CHARMS: Record<string, Record<string, Endpoint>> = {
  web: { main: endpoint('requires', 'sql', { limit: 1 }), spare: endpoint('requires', 'sql') },
  db: { sql: endpoint('provides', 'sql'), ring: endpoint('peer', 'sql') },
  pg: { sql: endpoint('provides', 'sql') },
  logs: { host: endpoint('requires', 'sql', { scope: 'container' }) },
};
const side = (text: string) => ({ ...parseEndpointRef(text), endpoints: CHARMS[text.split(':')[0]] });
const pair = (one: string, other: string) => choosePairing(side(one), side(other));
const record = (one: string, other: string, life: RelationRecord['life'] = 'alive'): RelationRecord => ({
  ...pair(one, other),
  ...{ format: 1, id: 0, life },
});

function refusal(attempt: () => unknown) {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { message, remedy } = toFailure(error);
    return `${message} ${remedy}`;
  }
}

describe('endpoints', () => {
  test('any text is an endpoint that reads back, or is refused', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom('web', ':', '-', '/', '0', ' ', 'É') }), (text) => {
        const parsed = refusal(() => parseEndpointRef(text));
        if (typeof parsed === 'string') expect(parsed).toMatch(/names no endpoint|not a valid application name/);
        else
          expect(
            Object.values(parsed as object)
              .filter(Boolean)
              .join(':'),
          ).toBe(text);
      }),
      { seed: 7, numRuns: 200 },
    );
  });

  test('the order of the two does not matter', () => {
    expect([pair('web:main', 'db'), pair('db:sql', 'web:main')].map(relationText)).toEqual(
      Array(2).fill('db:sql web:main'),
    );
  });

  test.each([
    ['web', 'db', /2 ways: `db:sql web:main`, `db:sql web:spare`/],
    ['web', 'db:ring', /cannot be related.*These fit: `db:sql web:main`/],
    ['web:mian', 'db', /no endpoint "mian".*"main"/],
    ['web:constructor', 'db', /no endpoint "constructor"/],
    ['db', 'pg', /"db" has sql \(provides sql\)\. "pg" has sql/],
    ['db', 'logs', /only on machines/],
    ['db:ring', 'db:ring', /both ends/],
  ])('%s and %s are refused', (one, other, message) => {
    expect(refusal(() => pair(one, other))).toMatch(message);
  });

  test('there is room for a relation within its limit, once its last one has gone', () => {
    const room = (existing: RelationRecord) =>
      refusal(() => checkRoom(pair('web:main', 'db'), [side('web')], [existing]));
    expect(room(record('web:main', 'db'))).toEqual(record('web:main', 'db'));
    expect(room(record('web:main', 'db', 'dying'))).toMatch(/still being removed/);
    expect(room(record('web:main', 'pg'))).toMatch(/at most 1 relation, and has `pg:sql web:main`/);
    expect(room(record('web:main', 'pg', 'dying'))).toBeUndefined();
    expect(room(record('web:spare', 'pg'))).toBeUndefined();
  });

  test('unrelating needs the endpoints only where there are two relations', () => {
    const existing = [record('web:main', 'db'), record('web:spare', 'db'), record('web:spare', 'pg')];
    const choose = (one: string, other: string) => refusal(() => chooseRelation(side(one), side(other), existing));
    expect([choose('pg', 'web'), choose('web:spare', 'db')]).toEqual([existing[2], existing[1]]);
    expect(choose('web', 'db')).toMatch(/have 2 relations/);
    expect(choose('web:main', 'pg')).toMatch(/not related.*`pg:sql web:spare`/);
  });

  test('a new charm must keep the endpoints that are in use', () => {
    const existing = [record('web:spare', 'db'), record('web:spare', 'pg')];
    const refresh = (endpoints: Record<string, Endpoint>) =>
      refusal(() => checkRelationsFit({ application: 'web', endpoints }, existing));
    expect(refresh({ spare: CHARMS.web.spare })).toBeUndefined();
    expect(refresh({ spare: CHARMS.web.main })).toMatch(/at most 1/);
    for (const endpoints of [{}, { spare: endpoint('requires', 'http') }, { spare: endpoint('provides', 'sql') }])
      expect(refresh(endpoints)).toMatch(/unrelate db:sql web:spare/);
  });
});

describe('masking', () => {
  test.each([
    ['password', 'x'],
    ['adminPass', 'x'],
    ['APIKEY', 'x'],
    ['tls_key', 'x'],
    ['id', 'secret://0b9f6c0e-5d1a/9m4e2mr0ui3e8a215n4g'],
    ['uris', 'postgresql://ann:a/b@db:5432/shop'],
    ['uri', 'redis://:x@db'],
    ['master', 'host=db password=x'],
    ['data', JSON.stringify({ inner: JSON.stringify({ client_secret: 'x' }) })],
    ['data', 'user: ann\naccessKey: x'],
    ['pem', '-----BEGIN RSA PRIVATE KEY-----'],
  ])('%s=%s is masked', (key, value) => expect(isSensitive(key, value)).toBe(true));

  test.each([
    ['ingress-address', '10.0.0.1'],
    ['url', 'https://db:5432/shop'],
    ['keyspace', 'passenger'],
    ['author', '{"name": "ann@example.test"}'],
  ])('%s=%s is shown', (key, value) => expect(isSensitive(key, value)).toBe(false));

  test('a password is found at the end of the largest and most awkward value', () => {
    for (const filler of ['://a:', 'token', 'secret://'])
      expect(isSensitive('data', `${filler.repeat(100_000)} password=x`)).toBe(true);
  });
});
