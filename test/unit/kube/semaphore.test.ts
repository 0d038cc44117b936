import { expect, test } from 'vitest';
import { Semaphore } from '../../../shared/node/async/semaphore.ts';

test('tasks wait in order, and neither a failure nor a cancelled wait loses a turn', async () => {
  const semaphore = new Semaphore(1);
  const started: string[] = [];
  const task = (name: string) => () => Promise.resolve(started.push(name));
  const first = Promise.withResolvers();
  const impatient = new AbortController();
  const all = Promise.allSettled([
    semaphore.run(() => first.promise),
    semaphore.run(task('cancelled'), impatient.signal),
    semaphore.run(task('second')),
    semaphore.run(task('third')),
  ]);
  impatient.abort();
  await Promise.resolve();
  expect(started).toEqual([]);
  first.reject(new Error('refused'));
  expect((await all).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled', 'fulfilled']);
  await semaphore.run(task('later'));
  expect(started).toEqual(['second', 'third', 'later']);
});
