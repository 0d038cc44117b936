import { expect, test } from 'vitest';
import { commandFor } from '../../../renderer/models/command.ts';
import { configChanges, configProblems, configTexts, paramProblems } from '../../../renderer/models/forms/values.ts';
import { resultRows } from '../../../renderer/models/run/ActionResults.tsx';

const options = {
  greeting: { type: 'string', default: 'Hello', description: '' },
  port: { type: 'int', default: 80, description: '' },
  ratio: { type: 'float', description: '' },
} as const;

test('a form sends only what was edited, and resets what is back at its default', () => {
  const set = { port: 81, ratio: 0.5 };
  const texts = configTexts(options, set);
  expect(configChanges(options, set, texts)).toEqual({ set: {}, reset: [] });
  expect(configChanges(options, set, { greeting: '', port: ' 80', ratio: '' })).toEqual({
    set: { greeting: '' },
    reset: ['port', 'ratio'],
  });
});

test('a value of the wrong type is named beside its field', () => {
  expect(configProblems(options, { greeting: '1', port: '1.5', ratio: '' })).toEqual({
    port: expect.stringContaining('whole number'),
  });
});

test("each of an action's parameters is judged by itself", () => {
  const params = { text: { type: 'string' }, times: { type: 'integer', maximum: 10 }, tags: { type: 'array' } };
  const action = { description: '', params, required: ['text'], additionalProperties: false };
  expect(paramProblems(action, { times: '11', tags: '["a"]' })).toEqual({
    text: expect.stringContaining('needs'),
    times: expect.stringContaining('10'),
  });
});

test('the equivalent command quotes text and holds no secret', () => {
  const ref = { target: { kubeconfig: 'my files/config', context: 'prod' }, model: 'shop' };
  expect(
    commandFor(ref, {
      operation: 'deploy',
      application: 'web',
      charm: 'web.charm',
      units: 2,
      config: { title: "it's $HOME", 'admin-password': 'hunter2', database: 'postgres://web:hunter2@db/shop' },
      resources: { image: { registrypath: 'registry.example.com/web', username: 'ci', password: 'hunter2' } },
      trust: true,
    }),
  ).toBe(
    String.raw`slipway app deploy web.charm web --units 2 --config 'title=it'\''s $HOME' --config 'admin-password=********' ` +
      "--config 'database=postgres://web:********@db/shop' --resource image=image.yaml --trust --model shop " +
      "--kubeconfig 'my files/config' --context prod",
  );
  const credentials = { username: 'ci', password: 'hunter2' };
  const add = commandFor(ref, { operation: 'add-model', repository: 'example.com/a', credentials, skipPush: false });
  expect(add).toContain('--registry-username ci');
  expect(add).not.toContain('hunter2');
});

test('nested results become dotted rows', () => {
  expect(resultRows({ a: { b: 'one', c: [2] } })).toEqual([
    ['a.b', 'one'],
    ['a.c', '[2]'],
  ]);
});
