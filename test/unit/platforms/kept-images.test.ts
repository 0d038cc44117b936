import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  describeArchive,
  keepImages,
  keptFolder,
  keptImages,
  withNewer,
} from '../../../electron/engine/platforms/ssh/kept-images.ts';
import { quietJob, temporaryFolder } from '../components/fixtures.ts';

const { signal } = quietJob;

function cluster() {
  const folder = temporaryFolder();
  mkdirSync(keptFolder(folder));
  const kept = () => keptImages(folder, signal);
  async function give(contents: string, ...names: string[]) {
    const archive = join(folder, 'new.tar');
    writeFileSync(archive, contents);
    await keepImages(folder, withNewer(await kept(), [await describeArchive(archive, { names }, signal)]));
  }
  const files = () => readdirSync(keptFolder(folder)).filter((name) => name.endsWith('.tar'));
  return { give, kept, files, names: async () => (await kept()).map(({ names }) => names) };
}

test('an archive is kept until newer ones have taken all its names', async () => {
  const { give, names, files } = cluster();
  await give('first', 'a', 'b');
  await give('second', 'a');
  await give('second', 'a');
  expect(await names()).toEqual([['b'], ['a']]);
  await give('third', 'b');
  expect(await names()).toEqual([['a'], ['b']]);
  expect(files()).toHaveLength(2);
});

test('a damaged archive is left out, and can be given again', async () => {
  const { give, kept, names } = cluster();
  await give('first', 'a');
  await give('second', 'b');
  writeFileSync((await kept())[0].archive, 'rot');
  expect(await names()).toEqual([['b']]);
  await give('first', 'a');
  expect(await names()).toEqual([['b'], ['a']]);
});
