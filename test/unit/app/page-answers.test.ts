import { expect, test } from 'vitest';
import { PageAnswers } from '../../../electron/main/calls/page-answers.ts';
import { PickedFiles } from '../../../electron/main/picked-files.ts';
import type { Question } from '../../../shared/common/platforms.ts';

const ask = (variable: string, more: Partial<Question> = {}) => ({
  variable,
  label: variable,
  help: '',
  placeholder: '',
  advanced: false,
  ...more,
});
const QUESTIONS = [
  ask('USER'),
  ask('PASSWORD', { secret: true }),
  ask('TOKEN', { secret: true }),
  ask('KEY', { kind: 'file' }),
];

test('the page gets a ticket for a secret, which is good only for that question', () => {
  const page = new PageAnswers(new PickedFiles());
  const found = { USER: 'me', PASSWORD: 'hunter2', UNKNOWN: 'hunter3' };
  const offered = page.offerVariables(found, QUESTIONS);

  expect(offered.USER).toBe('me');
  expect(JSON.stringify(offered)).not.toContain('hunter');
  expect(page.offerVariables(found, QUESTIONS)).toEqual(offered);
  expect(page.acceptVariables(offered, QUESTIONS)).toEqual(found);
  for (const other of ['USER', 'TOKEN'])
    expect(() => page.acceptVariables({ [other]: offered.PASSWORD }, QUESTIONS)).toThrow('does not hold');
  expect(() => page.acceptVariables({ PASSWORD: offered.PASSWORD }, [ask('PASSWORD')])).toThrow('does not hold');
});

test('an answer may name only a file that was picked or found', async () => {
  const page = new PageAnswers(new PickedFiles());
  expect(() => page.acceptVariables({ KEY: 'key.json' }, QUESTIONS)).toThrow('not chosen');
  page.offerVariables({ KEY: 'key.json' }, QUESTIONS);
  expect(page.acceptVariables({ KEY: 'key.json' }, QUESTIONS)).toEqual({ KEY: 'key.json' });
  await expect(page.accept({ platform: 'aws', template: 'mine.yaml', variables: {} } as any)).rejects.toThrow(
    'not chosen',
  );
});
