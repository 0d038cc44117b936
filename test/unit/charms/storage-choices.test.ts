import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../shared/common/errors.ts';
import type { CharmInfo } from '../../../shared/common/models/charm.ts';
import { chooseStorage, formatStorage, parseStorage } from '../../../shared/common/models/storage-choices.ts';
import { refusalOf } from './fixtures.ts';

const SEEDED = { seed: 6, numRuns: 300 };
const charm = {
  storage: { data: { minimumSize: '1G' }, logs: { multiple: { min: 1, max: 3 } } },
} as unknown as CharmInfo;
const choose = (name: string, text: string) => chooseStorage(charm, { [name]: parseStorage(text) })[name];

test('a class, a size and a count may come in any order', () => {
  for (const text of ['fast,10G,2', '2, 10GiB, fast', '10gb,fast,2'])
    expect(parseStorage(text)).toEqual({ storageClass: 'fast', size: '10Gi', count: 2 });
  expect(parseStorage('kubernetes')).toEqual({});
});

test.for(['', '10G,20G', '0G', '-1', '10X', 'Fast', 'a,b', '1e3M'])('%j is refused', async (text) => {
  expect(await refusalOf(() => parseStorage(text))).toMatch(/does not describe storage/);
});

test('any text is either refused, or read as a choice that survives being written', async () => {
  const part = fc.oneof(
    fc.string(),
    fc.stringMatching(/^\d{1,4}(\.\d{1,6})?[MGT]?$/),
    fc.stringMatching(/^[a-z][a-z\d-]{0,8}$/),
  );
  const check = async (parts: string[]) => {
    let choice: ReturnType<typeof parseStorage>;
    try {
      choice = parseStorage(parts.join(','));
    } catch (error) {
      return error instanceof InputError;
    }
    expect(parseStorage(formatStorage(choice))).toEqual(choice);
    return true;
  };
  await fc.assert(fc.asyncProperty(fc.array(part, { maxLength: 3 }), check), SEEDED);
});

test("a choice must fit the charm's storage", async () => {
  expect(choose('data', '1024M')).toEqual({ size: '1024Mi' });
  expect(choose('logs', '3')).toEqual({ count: 3 });
  expect(await refusalOf(() => choose('data', '512M'))).toMatch(/at least 1G/);
  expect(await refusalOf(() => choose('data', '2'))).toMatch(/cannot have 2 volumes/);
  expect(await refusalOf(() => choose('logs', '4'))).toMatch(/cannot have 4 volumes/);
  expect(await refusalOf(() => choose('dta', '2G'))).toMatch(/Did you mean "data"/);
  expect(await refusalOf(() => choose('constructor', '2G'))).toMatch(/no storage "constructor"/);
});
