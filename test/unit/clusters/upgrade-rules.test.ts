import { expect, test } from 'vitest';
import { aimed, upgradeProblems } from '../../../electron/engine/clusters/operations/upgrade/rules.ts';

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

test('an unfinished upgrade that has no record of its start can be corrected, but not overtaken', () => {
  expect(problems('v1.34.3', { IMAGE: 'right' }, { phase: 'upgrading' })).toEqual([]);
  expect(problems('v1.35.0', {}, { phase: 'upgrading' })).toEqual([expect.stringContaining('must finish first')]);
});

function unfinished(origin = {}): any {
  return {
    phase: 'upgrading',
    answers: {
      platform: 'aws',
      kubernetesVersion: 'v1.35.99',
      variables: { IMAGE: 'wrong', ADDED: 'yes', REGION: 'near' },
    },
    origin: { version: 'v1.34.3', variables: { IMAGE: 'old', REGION: 'near' }, ...origin },
  };
}
const turned = (record: any, version: string, variables = {}) =>
  upgradeProblems(record, [IMAGE], { version, variables }).map(({ message }) => message);

test('an unfinished upgrade can be pointed elsewhere, by the rules of the version that it began at', () => {
  expect(turned(unfinished(), 'v1.35.0', { IMAGE: 'new' })).toEqual([]);
  expect(turned(unfinished(), 'v1.34.4', { IMAGE: 'new' })).toEqual([]);
  expect(turned(unfinished(), 'v1.35.0')).toEqual([expect.stringContaining('"old", for v1.34.3')]);
  expect(turned(unfinished(), 'v1.36.0')).toEqual([expect.stringContaining('go to v1.35 first')]);
  expect(turned(unfinished(), 'v1.34.2')).toEqual([expect.stringContaining('downgraded')]);
  expect(aimed(unfinished(), { version: 'v1.35.0', variables: { IMAGE: 'new' } })).toEqual({
    version: 'v1.35.0',
    variables: { IMAGE: 'new' },
    dropped: ['ADDED'],
    isBack: false,
  });
});

test('the old version takes it back with the old answers, unless another image is named', () => {
  expect(turned(unfinished(), 'v1.34.3')).toEqual([]);
  expect(aimed(unfinished(), { version: 'v1.34.3' })).toMatchObject({ variables: { IMAGE: 'old' }, isBack: true });
  expect(aimed(unfinished(), { version: 'v1.34.3', variables: { IMAGE: 'other' } }).isBack).toBe(false);
  expect(aimed(unfinished(), { version: 'v1.35.99' })).toEqual({
    version: 'v1.35.99',
    variables: {},
    dropped: [],
    isBack: false,
  });
});

test('once a control plane runs the new version, only that can be asked for', () => {
  const record = unfinished({ isLeft: true });
  expect(turned(record, 'v1.34.3')).toEqual([expect.stringContaining('must finish first')]);
  expect(turned(record, 'v1.35.99', { IMAGE: 'right' })).toEqual([]);
});
