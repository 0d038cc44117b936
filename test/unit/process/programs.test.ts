import { chmodSync, mkdirSync } from 'node:fs';
import { delimiter, relative } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../../shared/node/process/programs.ts';
import { TestHome } from '../../support/home.ts';

test('a search passes over a folder of that name, a file that cannot run and a relative folder', async () => {
  await using home = new TestHome();
  for (const folder of ['a/tool', 'b', 'c', 'd']) mkdirSync(home.file(folder), { recursive: true });
  home.file('b/tool', '');
  for (const program of ['c/tool', 'd/tool']) chmodSync(home.file(program, ''), 0o755);
  const path = [home.file('a'), home.file('b'), relative('.', home.file('c'))].join(delimiter);
  expect(findProgram('tool', path)).toBeUndefined();
  expect(findProgram('tool', path, undefined, home.file('d'))).toBe(home.file('d/tool'));
});
