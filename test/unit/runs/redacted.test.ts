import { expect, test, vi } from 'vitest';
import { repeatedlyRedacted } from '../../../electron/engine/runs/redacted.ts';

test('a value that comes again is still redacted, and only its new text is searched', () => {
  const redact = vi.fn((text: string) => text.replace('hunter2', '***'));
  const clean = repeatedlyRedacted(redact);
  const tree = (summary: string) => ({ name: 'hunter2', summary, children: [{ message: 'bad hunter2' }] });
  clean(tree('one'));
  const given = tree('two hunter2');
  expect(clean(given)).toEqual({ name: 'hunter2', summary: 'two ***', children: [{ message: 'bad ***' }] });
  expect(given).toEqual(tree('two hunter2'));
  expect(redact.mock.calls.flat()).toEqual(['one', 'bad hunter2', 'two hunter2']);
});
