import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findPageFile } from '../../../electron/main/page-files.ts';

const folder = join('/', 'dist', 'renderer');

test('a built file is found with its type', () => {
  expect(findPageFile(folder, 'slipway://app/inter-latin-AB12.woff2?v=1')).toEqual({
    path: join(folder, 'inter-latin-AB12.woff2'),
    type: 'font/woff2',
  });
});

test.each(['..%2fmain.js', '..%5cmain.js', '.hidden.js', 'kubeconfig', ''])('"%s" is not served', (path) => {
  expect(findPageFile(folder, `slipway://app/${path}`)).toBeUndefined();
});

test('dot segments stay inside the folder', () => {
  expect(findPageFile(folder, 'slipway://app/%2e%2e/../main.js')?.path).toBe(join(folder, 'main.js'));
});
