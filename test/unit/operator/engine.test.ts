import { expect, onTestFinished, test } from 'vitest';
import { Engine, type EngineOptions } from '../../../agent/engine/engine.ts';
import { Bounce, type Inputs, type Manifold, Uninstall, valueManifold } from '../../../agent/engine/manifold.ts';
import { untilAborted } from '../../../agent/engine/scope.ts';
import { ManualClock } from '../../support/models/manual-clock.ts';

class Fatal extends Error {}

/** A worker that runs until the test ends it. */
function puppet(name: string, inputs: string[] = []) {
  const self = {
    name,
    inputs,
    got: [] as unknown[],
    snapshot: undefined as Inputs | undefined,
    end: (_error?: Error) => {},
    start(snapshot: Inputs, signal: AbortSignal) {
      self.snapshot = snapshot;
      self.got.push(inputs.map((input) => snapshot.get(input)));
      const { promise, resolve, reject } = Promise.withResolvers<void>();
      self.end = (error) => (error ? reject(error) : resolve());
      return { output: `${name}#${self.got.length}`, done: Promise.race([promise, untilAborted(signal)]) };
    },
  };
  return self;
}

async function run(manifolds: Manifold[], options: Partial<EngineOptions> = {}) {
  const [clock, stop] = [new ManualClock(), new AbortController()];
  const engine = new Engine(manifolds, { clock, isFatal: (error) => error instanceof Fatal, ...options });
  const done = engine.run(stop.signal);
  done.catch(() => {});
  onTestFinished(() => stop.abort());
  await clock.advance(100);
  return { clock, done, stop, report: (name: string) => engine.report().find((one) => one.name === name) };
}

test('duplicate names and cycles are refused', async () => {
  await expect(run([puppet('a'), puppet('a')])).rejects.toThrow('Two workers are named "a"');
  await expect(run([puppet('a', ['b']), puppet('b', ['c']), puppet('c', ['a'])])).rejects.toThrow('a -> b -> c -> a');
});

test('dependents follow their inputs down and up again', async () => {
  const [a, b, c] = [puppet('a'), puppet('b', ['a']), puppet('c', ['b'])];
  const { clock, report } = await run([c, b, a]);
  expect([b.got, c.got]).toEqual([[['a#1']], [['b#1']]]);

  a.end(new Error('broken'));
  await clock.advance(1000);
  expect(report('a')).toEqual({ name: 'a', state: 'starting', inputs: [], error: 'broken', startCount: 1 });
  expect(report('c')).toMatchObject({ state: 'stopped', error: 'Input "b" is not running.' });
  await clock.advance(3000);
  expect(report('c')).toEqual({ name: 'c', state: 'started', inputs: ['b'], startCount: 2 });
  expect(b.got.at(-1)).toEqual(['a#2']);
});

test('inputs must be declared, and are valid only during the start', async () => {
  const nosy: Manifold = { name: 'nosy', inputs: [], start: (inputs) => inputs.get('a') };
  const b = puppet('b', ['a']);
  const { clock, report } = await run([valueManifold('a', 1), b, nosy]);
  expect(report('nosy')).toMatchObject({ state: 'stopped', error: 'Input "a" is not declared.', startCount: 0 });
  expect(clock.waits).toEqual([]);
  expect(() => b.snapshot?.get('a')).toThrow('after the worker had started');
});

test('success stays stopped, a bounce restarts in 10 ms, and uninstalling forgets', async () => {
  const [finished, bounced, gone, filtered] = ['finished', 'bounced', 'gone', 'filtered'].map((name) => puppet(name));
  const { clock, report } = await run([finished, bounced, gone, { ...filtered, filter: () => new Bounce() }]);
  finished.end();
  bounced.end(new Bounce());
  gone.end(new Uninstall());
  filtered.end(new Fatal());
  await clock.advance(0);
  expect(clock.waits).toEqual([10, 10]);
  await clock.advance(600_000);
  expect(report('finished')).toMatchObject({ state: 'stopped', startCount: 1 });
  expect([report('bounced')?.startCount, report('filtered')?.startCount, report('gone')]).toEqual([2, 2, undefined]);
});

test('failures back off from 3 s to 2 min, and a minute of running forgives them', async () => {
  const a = puppet('a');
  const { clock } = await run([a]);
  async function expectDelay(ms: number) {
    a.end(new Error('again'));
    await clock.advance(0);
    expect(Math.abs(clock.waits[0] / ms - 1)).toBeLessThanOrEqual(0.1001);
    await clock.advance(clock.waits[0] + 1);
  }
  for (let n = 0; n < 25; n++) await expectDelay(Math.min(3000 * 1.2 ** n, 120_000));
  await clock.advance(60_000);
  await expectDelay(3000);
});

test('a fatal error stops everything, and the worst one is returned', async () => {
  const [a, b] = [puppet('a'), puppet('b')];
  const sore: Manifold = {
    name: 'sore',
    inputs: [],
    start: (_, signal) => ({ done: untilAborted(signal).then(() => Promise.reject(new Fatal('worse'))) }),
  };
  const { done, report } = await run([a, b, sore], { worseOf: (_, later) => later });
  a.end(new Fatal('bad'));
  await expect(done).rejects.toThrow('worse');
  expect(report('b')?.state).toBe('stopped');
});

test('stopping waits for a slow worker', async () => {
  const slow = Promise.withResolvers<void>();
  const { clock, done, stop, report } = await run([{ name: 'a', inputs: [], start: () => ({ done: slow.promise }) }]);
  stop.abort();
  await clock.advance(100);
  expect(report('a')?.state).toBe('stopping');
  slow.resolve();
  await done;
  expect(report('a')?.state).toBe('stopped');
});
