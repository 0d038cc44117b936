import { expect, test } from 'vitest';
import { upgradeProblems } from '../../../electron/engine/clusters/operations/upgrade/rules.ts';

const IMAGE = { variable: 'IMAGE', label: 'Image', help: '', placeholder: '', advanced: false, perVersion: true };

function problems(version: string, variables = {}, { phase = 'created', answered = {} } = {}) {
  const record: any = { phase, answers: { kubernetesVersion: 'v1.34.3', variables: answered } };
  return upgradeProblems(record, [IMAGE], { version, variables }).map(({ field, message }) => `${field}: ${message}`);
}

test.for(['v1.34.4', 'v1.34.10', 'v1.35.0'])('v1.34.3 may go to %s', (version) => {
  expect(problems(version)).toEqual([]);
});

test.for([
  ['v1.34.3', 'already runs'],
  ['v1.34.2', 'downgraded'],
  ['v1.33.9', 'downgraded'],
  ['v1.36.0', 'go to v1.35 first'],
  ['v1.35', 'not a whole'],
])('%s is refused', ([version, why]) => {
  expect(problems(version)).toEqual([expect.stringContaining(why)]);
});

test('an image that was named must be named again, and nothing else may change', () => {
  const answered = { IMAGE: 'old' };
  expect(problems('v1.35.0', {}, { answered })).toEqual([expect.stringMatching(/^variables.IMAGE: .*"old"/)]);
  expect(problems('v1.35.0', { IMAGE: 'new' }, { answered })).toEqual([]);
  expect(problems('v1.35.0', {}, { answered: { IMAGE: '' } })).toEqual([]);
  expect(problems('v1.35.0', { REGION: 'far' })).toEqual([expect.stringMatching(/^variables.REGION: /)]);
});

test('an unfinished upgrade can be corrected, but not overtaken', () => {
  expect(problems('v1.34.3', { IMAGE: 'right' }, { phase: 'upgrading' })).toEqual([]);
  expect(problems('v1.35.0', {}, { phase: 'upgrading' })).toEqual([expect.stringContaining('must finish first')]);
});
