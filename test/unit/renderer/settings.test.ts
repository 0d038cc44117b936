import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePatch } from '../../../electron/engine/answers/answers-file.ts';
import { withoutTypedSecrets } from '../../../renderer/wizard/stored-draft.ts';
import { withoutPool } from '../../../renderer/wizard/hosts/host-list.ts';
import { argumentsIn, labelsOf, patchText, withArguments } from '../../../renderer/wizard/settings/values.ts';

test('a patch comes back from its text as it was', async () => {
  const values = [fc.string(), fc.integer(), fc.boolean(), fc.constantFrom(null, 0.5, '0644', 'no', 'null', '1')];
  await fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.anything({ maxDepth: 3, values })), (given) => {
      const patch = JSON.parse(JSON.stringify(given));
      expect(parsePatch(patchText(patch))).toEqual(patch);
    }),
    { seed: 15 },
  );
});

test('a typed patch means what it would in a file', () => {
  expect(parsePatch('permissions: 0644\nsize: 40\nanswer: no')).toEqual({
    permissions: '0644',
    size: 40,
    answer: 'no',
  });
  expect(parsePatch(' \n')).toEqual({});
});

test.each([
  ['a: 1\nb: [', /^Line 2: /],
  ['- a', /A patch must be a set of/],
  ['a: *nowhere', /^Line 1: There is no anchor/],
  ['a: &loop { b: *loop }', /^Line 1: /],
])('the patch %j is refused', (text, problem) => expect(() => parsePatch(text)).toThrow(problem));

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
