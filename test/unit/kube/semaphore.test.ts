import { expect, test } from 'vitest';
import { Turns } from '../../../shared/node/async/semaphore.ts';

test('tasks wait in order, and neither a failure nor a cancelled wait loses a turn', async () => {
  const turns = new Turns(1);
  const started: string[] = [];
  const task = (name: string) => () => Promise.resolve(started.push(name));
  const first = Promise.withResolvers();
  const impatient = new AbortController();
  const all = Promise.allSettled([
    turns.take(() => first.promise),
    turns.take(task('cancelled'), impatient.signal),
    turns.take(task('second')),
    turns.take(task('third')),
  ]);
  impatient.abort();
  await Promise.resolve();
  expect(started).toEqual([]);
  first.reject(new Error('refused'));
  expect((await all).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled', 'fulfilled']);
  await turns.take(task('later'));
  expect(started).toEqual(['second', 'third', 'later']);
});
