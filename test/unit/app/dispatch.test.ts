import { expect, test, vi } from 'vitest';
import { dispatchCall, openSubscription } from '../../../electron/main/dispatch.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';

const STOP = { operation: 'stop', name: 'demo' };

test.each([
  ['an unknown call', 'cluster.explode', { name: 'demo' }],
  ['an inherited property', 'constructor', undefined],
  ['a name that is no string', ['run.start'], { request: STOP }],
  ['a missing input', 'run.start', undefined],
  ['a path for a name', 'run.start', { request: { ...STOP, name: '../demo' } }],
  ['an extra field', 'run.start', { request: { ...STOP, path: 'elsewhere' } }],
])('%s is refused before any handler runs', async (_case, name, input) => {
  const handler = vi.fn();
  const result = await dispatchCall({ 'run.start': handler } as any, name, input);
  expect(result).toMatchObject({ ok: false, failure: { code: 'bad-request' } });
  expect(handler).not.toHaveBeenCalled();
});

test('a failure crosses as data, with its remedy', async () => {
  const stop = () => Promise.reject(new SlipwayError('busy', 'demo is busy.', { remedy: 'Wait.' }));
  expect(await dispatchCall({ 'run.start': stop } as any, 'run.start', { request: STOP })).toEqual({
    ok: false,
    failure: { code: 'busy', message: 'demo is busy.', remedy: 'Wait.' },
  });
});

test('a closed subscription stops its watch and delivers nothing more', () => {
  const watch = vi.fn();
  const deliver = vi.fn();
  const subscription = openSubscription({ clusters: watch } as any, 'clusters', undefined, deliver);
  const [, emit, signal] = watch.mock.calls[0]!;
  emit('first');
  emit('second');
  subscription?.close();
  subscription?.acknowledge();
  expect(signal.aborted).toBe(true);
  expect(deliver.mock.calls).toEqual([[{ ok: true, value: 'first' }]]);
});

test('a watch that fails once its code has loaded tells the page', async () => {
  const watch = () => Promise.reject(new Error('no such file'));
  const result = await new Promise((deliver) =>
    openSubscription({ clusters: watch } as any, 'clusters', undefined, deliver),
  );
  expect(result).toMatchObject({ ok: false, failure: { message: expect.stringContaining('no such file') } });
});
