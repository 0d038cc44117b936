import { expect, test } from 'vitest';
import { Forwards } from '../../../electron/main/forwards.ts';

function forwardTo(application: string, port: number): any {
  const { promise: closed, resolve } = Promise.withResolvers<void>();
  const close = () => (resolve(), closed);
  return { view: { application, port }, closed, subscribe: () => () => {}, [Symbol.asyncDispose]: close };
}

test('an application has one forward, which only its own model sees, until it closes', async () => {
  const shop = { target: { cluster: 'demo' }, model: 'shop' };
  const elsewhere = { target: { context: 'demo' }, model: 'shop' };
  const forwards = new Forwards();
  let seen: number[] = [];
  forwards.watch(shop, (views) => (seen = views.map(({ port }) => port)), new AbortController().signal);

  const [first, second] = [forwardTo('web', 80), forwardTo('web', 443)];
  await forwards.add(shop, first);
  await forwards.add(elsewhere, forwardTo('web', 81));
  expect(seen).toEqual([80]);

  await forwards.add(shop, second);
  await first.closed;
  expect(seen).toEqual([443]);

  await second[Symbol.asyncDispose]();
  expect(seen).toEqual([]);
  expect(forwards.find(elsewhere, 'web')?.port).toBe(81);
});
