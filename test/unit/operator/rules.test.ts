import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseArguments, UsageError } from '../../../agent/hook-commands/arguments.ts';
import { parsePortRange } from '../../../agent/hook-commands/ports.ts';
import { parseExpiry } from '../../../agent/hook-commands/secrets.ts';
import { parseStringMap } from '../../../agent/hook-commands/string-map.ts';
import { nextRotation } from '../../../agent/secrets/schedule.ts';
import { secretIdOf } from '../../../agent/secrets/secret.ts';
import { type Circumstances, planStep } from '../../../agent/uniter/plan.ts';
import { afterHook, nextHook } from '../../../agent/uniter/resolver.ts';
import { retryDelay, retryStrategy } from '../../../agent/uniter/retry-strategy.ts';
import { newUnitState, type UnitState } from '../../../agent/uniter/unit-state.ts';
import { charmVersionOf } from '../../../shared/node/juju/sidecar-pod.ts';
import { applicationRecord, charmInfo } from '../../support/models/workloads.ts';

const SEEDED = { seed: 7, numRuns: 100 };
const text = fc.string({ unit: 'binary' });

describe('parsers', () => {
  const KINDS = { label: 'value', l: '--label', app: 'switch' } as const;

  test('flags mean the same in every place and spelling', async () => {
    const spelling = fc.constantFrom('--label', '-l');
    const truth = fc.constantFrom('--app', '--app=True', '--app=true', '--app=False', '--app=false');
    await fc.assert(
      fc.property(
        text,
        spelling,
        fc.boolean(),
        truth,
        fc.boolean(),
        fc.array(text),
        (value, flag, joined, app, first, rest) => {
          const flags = [...(joined ? [`${flag}=${value}`] : [flag, value]), app];
          const args = [...(first ? [...flags, '-'] : ['-', ...flags]), '--', ...rest];
          expect(parseArguments(args, KINDS)).toEqual({
            positionals: ['-', ...rest],
            values: new Map([['label', value]]),
            switches: new Set(/false/i.test(app) ? [] : ['app']),
          });
        },
      ),
      SEEDED,
    );
  });

  test.each([['--constructor'], ['--label'], ['--app=maybe']])('%s is a usage error', (arg) => {
    expect(() => parseArguments([arg], KINDS)).toThrow(UsageError);
  });

  test('a port range is accepted exactly when it is one, and reads back', async () => {
    const port = fc.integer({ min: 0, max: 70_000 });
    await fc.assert(
      fc.property(port, port, fc.constantFrom('', '/tcp', '/UDP'), (from, to, protocol) => {
        const parse = () => parsePortRange(`${from}-${to}${protocol}`);
        if (from < 1 || from > to || to > 65_535) expect(parse).toThrow(UsageError);
        else
          expect(parsePortRange(parse().text)).toMatchObject({
            from,
            to,
            protocol: protocol === '/UDP' ? 'udp' : 'tcp',
          });
      }),
      SEEDED,
    );
  });

  test('a map of strings reads the same from JSON and YAML, and scalars stay text', async () => {
    await fc.assert(
      fc.property(
        fc.dictionary(
          fc.string(),
          fc.string({ unit: fc.constantFrom('a', '1', 'é', '😀', ...' \n\t:#-"\\'.split('')) }),
        ),
        (map) => {
          expect(parseStringMap(JSON.stringify(map))).toEqual(Object.entries(map));
          expect(parseStringMap(stringify(map))).toEqual(Object.entries(map));
        },
      ),
      SEEDED,
    );
    expect(parseStringMap('a: 1.10\r\nb: no # why\r\nc:\r\n').flat()).toEqual(['a', '1.10', 'b', 'no', 'c', '']);
    for (const bad of ['[1]', 'a: {b: c}', 'a: &x 1\nb: *x', '['.repeat(50_000)])
      expect(() => parseStringMap(bad)).toThrow(/^the input/);
  });

  test('an expiry is a time with or without a zone, a duration, or the zero time', async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 0, max: 2 ** 31 - 1 }), (seconds) => {
        const iso = new Date(seconds * 1000).toISOString();
        expect([iso, iso.slice(0, 19), iso.replace('Z', '+01:00')].map((time) => parseExpiry(time, 0))).toEqual(
          [seconds, seconds, seconds - 3600].map((time) => time * 1000),
        );
      }),
      SEEDED,
    );
    expect([parseExpiry('1h30m', 5), parseExpiry('0001-01-01T00:00:00Z', 5)]).toEqual([5_400_005, null]);
    expect(() => parseExpiry('2030-13-01T00:00:00Z', 0)).toThrow(UsageError);
  });

  test("a secret's URI may name this model, and no other", () => {
    const ids = ['secret:abc', 'secret://here/abc', 'abc', 'secret://there/abc', 'secret:../abc'];
    expect(ids.map((uri) => secretIdOf('here', uri))).toEqual(['abc', 'abc', 'abc', undefined, undefined]);
  });
});

describe('timers', () => {
  test.each([
    ['hourly', '2031-01-31T13:00'],
    ['daily', '2031-02-01T12:00'],
    ['weekly', '2031-02-07T12:00'],
    ['monthly', '2031-02-28T12:00'],
    ['quarterly', '2031-04-30T12:00'],
    ['yearly', '2032-01-31T12:00'],
  ] as const)('%s rotation follows the calendar', (policy, expected) => {
    expect(nextRotation(policy, Date.parse('2031-01-31T12:00Z'))).toBe(Date.parse(`${expected}Z`));
  });

  test('retries double from 5 s to 5 min', () => {
    for (const [count, seconds] of [
      [1, 5],
      [2, 10],
      [6, 160],
      [7, 300],
      [5000, 300],
    ])
      expect(Math.abs(retryDelay(retryStrategy(true), count) / 1000 / seconds - 1)).toBeLessThanOrEqual(0.1001);
    expect(retryDelay(retryStrategy(false), 1)).toBe(Infinity);
  });
});

describe('hook order', () => {
  const info = charmInfo({}, { options: { size: { type: 'int', description: '' } } });
  const calm: Circumstances = {
    ...{
      unit: 'web/0',
      dying: false,
      isLeader: false,
      address: undefined,
      secretHooks: [],
      relationHooks: [],
      charmReady: true,
    },
    ...{ task: undefined, taskHasWaited: false, retryIsDue: false, updateStatusIsDue: false },
    application: applicationRecord('web', info),
  };

  function catchUp(state: UnitState, now: Circumstances, limit = Infinity) {
    const hooks: string[] = [];
    for (let hook; hooks.length < limit && (hook = nextHook(state, now)); hooks.push(hook.name))
      state = afterHook(state, hook, now);
    return { state, hooks };
  }

  test('whatever changes between hooks, the order keeps its promises', async () => {
    const small = fc.nat(2);
    const moment = fc.record({ size: small, modifiedVersion: small, isLeader: fc.boolean(), hooks: fc.nat(3) });
    await fc.assert(
      fc.property(fc.array(moment, { minLength: 1 }), (moments) => {
        let [state, now] = [newUnitState(''), calm];
        const all: string[] = [];
        const advance = (limit?: number) => {
          const result = catchUp(state, now, limit);
          state = result.state;
          all.push(...result.hooks);
        };
        for (const { size, modifiedVersion, isLeader, hooks } of moments) {
          const charm = { ...calm.application.charm, modifiedVersion };
          now = { ...calm, isLeader, application: { ...calm.application, config: { size }, charm } };
          advance(hooks);
        }
        advance();
        now = { ...now, dying: true };
        advance(1);
        now = { ...now, dying: false };
        advance();
        expect(all.join(' ')).toMatch(/^install .*leader-\S+ .*config-changed .*start .*stop remove$/);
        for (const once of ['install', 'start', 'stop']) expect(all.filter((name) => name === once)).toHaveLength(1);
        expect(all.lastIndexOf('config-changed')).toBeGreaterThan(all.lastIndexOf('upgrade-charm'));
      }),
      SEEDED,
    );
  });

  test('a new address is a change only for a charm that has asked for it', () => {
    const { state } = catchUp(newUnitState(''), calm);
    const moved = { ...calm, address: '10.0.0.2' };
    const curious = { ...state, data: { ...state.data, knownAddress: '10.0.0.1' } };
    expect([catchUp(state, moved), catchUp(curious, calm), catchUp(curious, moved)].map(({ hooks }) => hooks)).toEqual([
      [],
      [],
      ['config-changed'],
    ]);
  });

  test('a task that has waited for a hook goes before the next, unless the unit is starting, upgrading or leaving', () => {
    const { state } = catchUp(newUnitState(''), calm);
    const task: any = { id: 'one' };
    const turns = (from: UnitState, change: Partial<Circumstances>) =>
      [false, true].map((taskHasWaited) => planStep(from, { ...calm, task, taskHasWaited, ...change }).kind);
    const changed = (change: object) => ({ application: { ...calm.application, ...change } });
    expect(turns(state, {})).toEqual(['task', 'task']);
    expect(turns(state, changed({ config: { size: 2 } }))).toEqual(['hook', 'task']);
    expect(turns(state, { updateStatusIsDue: true })).toEqual(['hook', 'task']);
    expect(turns(newUnitState(''), {})).toEqual(['hook', 'hook']);
    expect(turns(state, changed({ charm: { ...calm.application.charm, modifiedVersion: 9 } }))).toEqual([
      'hook',
      'hook',
    ]);
    expect(turns(state, { dying: true })).toEqual(['hook', 'hook']);
  });

  test('a failed leader-elected is not retried on a unit that no longer leads', () => {
    const attempt = { hook: { name: 'leader-elected' }, count: 1, charmVersion: charmVersionOf(calm.application) };
    const state = { ...catchUp(newUnitState(''), calm).state, attempt };
    expect(planStep(state, { ...calm, retryIsDue: true })).toEqual({ kind: 'note', change: { attempt: undefined } });
    expect(planStep(state, { ...calm, retryIsDue: true, isLeader: true })).toMatchObject({ hook: attempt.hook });
  });
});
