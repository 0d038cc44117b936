import { expect, test } from 'vitest';
import { missingLibraries, type Requirement } from '../../../scripts/setup/requirements.ts';
import { warningForMissing } from '../../../scripts/setup/system-packages.ts';

const UIDMAP: Requirement = {
  name: 'newuidmap',
  purpose: 'nodes',
  packages: { 'apt-get': 'uidmap', dnf: 'shadow-utils', pacman: 'shadow' },
};

test('a missing optional package is a warning with the exact command', () => {
  const warning = warningForMissing([UIDMAP], ['window'], 'apt-get');
  expect(warning).toContain('A local cluster cannot have a node without newuidmap.');
  expect(warning).toContain('sudo apt-get install -y --no-install-recommends uidmap\n');
});

test('missing libraries stop set-up, with one command for everything', () => {
  const libraries = missingLibraries(
    [
      'libc.so.6 => /lib/libc.so.6 (0x1)',
      'libnss3.so => not found',
      'libsmime3.so => not found',
      'libcairo.so.2 => not found',
    ].join('\n\t'),
  );
  expect(() => warningForMissing([UIDMAP, ...libraries], ['window'], 'dnf')).toThrow(
    expect.objectContaining({
      message: expect.stringContaining('The window cannot open without libnss3.so, libsmime3.so, libcairo.so.2.'),
      remedy: expect.stringContaining('sudo dnf install -y shadow-utils nss gtk3\n'),
    }),
  );
});
