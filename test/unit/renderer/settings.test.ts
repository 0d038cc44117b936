import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutTypedSecrets } from '../../../renderer/wizard/stored-draft.ts';
import { withoutPool } from '../../../renderer/wizard/hosts/host-list.ts';
import {
  argumentsIn,
  labelsOf,
  patchText,
  readPatch,
  withArguments,
} from '../../../renderer/wizard/settings/values.ts';

test('a patch comes back from its text as it was', async () => {
  await fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), (given) => {
      const patch = JSON.parse(JSON.stringify(given));
      expect(readPatch(patchText(patch))).toEqual({ patch });
    }),
    { seed: 15 },
  );
});

test.each([
  ['a: 1\nb: [', /Line 2 is not valid YAML/],
  ['- a', /a map of fields/],
  ['a: *nowhere', /aliases/],
  ['a: &loop { b: *loop }', /aliases/],
])('the patch %j is refused', (text, problem) => expect(readPatch(text).problem).toMatch(problem));

test('arguments keep their programs, and what says nothing is left out', () => {
  const settings = { featureGates: { A: true }, apiServerArgs: { v: '2' }, kubeletArgs: { v: '4' } };
  expect(withArguments(settings, argumentsIn(settings))).toEqual(settings);
  expect(withArguments({ kubeletArgs: { v: '4' } }, [])).toBeUndefined();
  expect([labelsOf(['a=b=c', 'bare']), labelsOf(undefined)]).toEqual([{ a: 'b=c', bare: '' }, undefined]);
});

test('in a cloud a pool’s workers go with it, unless it is the only pool', () => {
  const pools = [
    { name: 'web', size: 2 },
    { name: 'batch', size: 30 },
  ];
  const one = withoutPool({ controlPlanes: 1, workers: 32, pools }, 1);
  expect([one, withoutPool(one, 0)]).toEqual([
    { controlPlanes: 1, workers: 2, pools: [pools[0]] },
    { controlPlanes: 1, workers: 2 },
  ]);
});

test('a stored draft keeps an address, but not the password in it', () => {
  const hosts = [{ address: 'ssh://admin@host1:2222' }];
  const answers = { hosts, proxy: { https: 'http://ada:p@ss@proxy.test:3128' }, variables: {} };
  expect(withoutTypedSecrets({ answers, questions: [] } as any).answers).toEqual({
    ...answers,
    proxy: { https: 'http://proxy.test:3128' },
  });
});
