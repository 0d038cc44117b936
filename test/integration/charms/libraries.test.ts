import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { installLibraries } from '../../../electron/engine/models/charms/libraries.ts';
import { textEntry, writeArchive } from '../../../electron/engine/models/charms/write-archive.ts';
import { writeCharm } from '../../support/models/charms.ts';
import { temporaryFolder } from '../../unit/components/fixtures.ts';

const { signal } = new AbortController();

/** pip sees only the wheels that the returned function makes. */
function privateIndex() {
  const wheels = temporaryFolder();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('SLIPWAY_CACHE', temporaryFolder());
  vi.stubEnv('PIP_NO_INDEX', '1');
  vi.stubEnv('PIP_FIND_LINKS', wheels);
  return (name: string, version: string, tag = 'py3-none-any', more = '') =>
    writeArchive(
      [
        textEntry(`${name}.py`, `${version} ${tag}`),
        textEntry(
          `${name}-${version}.dist-info/METADATA`,
          `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n${more}`,
        ),
        textEntry(`${name}-${version}.dist-info/WHEEL`, `Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: ${tag}\n`),
        textEntry(`${name}-${version}.dist-info/RECORD`, ''),
      ],
      join(wheels, `${name}-${version}-${tag}.whl`),
    );
}

test("pip installs what the charm's Python and system need, at the locked versions", async () => {
  const wheel = privateIndex();
  const native = `cp38-cp38-manylinux_2_28_${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}`;
  const needs = 'Requires-Dist: backport; python_version < "3.9"\nRequires-Dist: absent; python_version >= "3.9"\n';
  await wheel('top', '1', native, `Requires-Python: >=3.8.1\n${needs}`);
  await wheel('backport', '1');
  await wheel('backport', '2');

  const list = { requirements: 'top', constraints: 'backport==1' };
  const folder = await installLibraries(list, '3.8', signal);
  const modules = readdirSync(folder).filter((name) => name.endsWith('.py'));
  expect(modules.map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['1 py3-none-any', `1 ${native}`]);
  await expect(installLibraries(list, '3.10', signal)).rejects.toMatchObject({
    message: expect.stringContaining('for Python 3.10'),
    logTail: expect.arrayContaining([expect.stringContaining('top')]),
  });
});

test('pip builds no source, however a list leads to one', async () => {
  privateIndex();
  const folder = temporaryFolder();
  writeCharm(folder, {
    'source/pyproject.toml': '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
    'source/backend.py': `open(${JSON.stringify(join(folder, 'ran'))}, "w")\n`,
    'more.txt': join(folder, 'source'),
  });
  const list = { requirements: `-r ${join(folder, 'more.txt')}`, constraints: '' };
  const failure = await installLibraries(list, '3.12', signal).catch((error) => error);
  expect(readdirSync(folder)).not.toContain('ran');
  expect(failure.logTail.join()).toContain('is not a wheel');
});

test("a list cannot read the user's variables", async () => {
  const wheel = privateIndex();
  await wheel('hunter2', '1');
  vi.stubEnv('CLOUD_KEY', 'hunter2');
  await expect(
    installLibraries({ requirements: '${CLOUD_KEY}', constraints: '' }, '3.12', signal),
  ).rejects.toMatchObject({
    logTail: expect.arrayContaining([expect.stringContaining('${CLOUD_KEY}')]),
  });
});
