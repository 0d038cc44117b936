import { expect, test } from 'vitest';
import { treeAsKnown } from '../../../shared/common/run-as-known.ts';

const node = (state: string, summary: string, children: object[] = []) => ({
  state,
  summary,
  conditions: [],
  children,
});
const AVAILABLE = node('ready', 'Available', [node('ready', 'Ready')]);
const COMING = node('waiting', 'Waiting for the control plane', [node('ready', 'Ready')]);

test.each([
  ['succeeded', AVAILABLE, true, ['Available', 'Ready']],
  ['succeeded', AVAILABLE, false, ['Unknown', 'Unknown']],
  ['running', AVAILABLE, false, ['Unknown', 'Unknown']],
  ['running', COMING, false, ['Waiting for the control plane', 'Ready']],
  ['interrupted', COMING, false, ['Waiting for the control plane', 'Unknown']],
])('the good news of a run that is %s needs an API server that answers (%#)', (status, tree, answers, expected) => {
  const known = treeAsKnown({ status, tree } as any, answers);
  expect([known?.summary, known?.children[0].summary]).toEqual(expected);
});
