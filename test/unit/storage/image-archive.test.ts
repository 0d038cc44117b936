import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CPU } from '../../../shared/node/os/index.ts';
import { vetArchive } from '../../../electron/engine/components/vet-archive.ts';
import { fullImageName } from '../../../electron/engine/components/image-names.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { imageSource, OTHER_CPU } from '../../support/image-archives.ts';
import { quietJob, temporaryFolder, writeFiles } from '../components/fixtures.ts';

const vet = (path: string) => vetArchive(path, path, quietJob.signal);
const NAME = 'localhost/app:dev';
const FOREIGN = { code: 'wrong-architecture', message: expect.stringMatching(`${NAME} .* for linux/${OTHER_CPU},`) };

/** Its paths start with `./`, as those of an archive that was packed by hand do. */
function pack(folder: string) {
  execFileSync('tar', ['-cf', `${folder}/../packed.tar`, '-C', folder, '.']);
  return join(folder, '../packed.tar');
}

test.each(['oci-archive', 'docker-archive'] as const)('a %s for another CPU is refused by name', async (transport) => {
  const save = imageSource(temporaryFolder());
  await vet(save(transport, NAME));
  const foreign = save(transport, NAME, OTHER_CPU);
  await expect(vet(foreign)).rejects.toMatchObject(FOREIGN);
  writeFileSync(foreign, gzipSync(readFileSync(foreign)));
  await expect(vet(foreign)).rejects.toMatchObject(FOREIGN);
  await expect(vet(save(transport, ''))).rejects.toThrow('no image with a name');
});

test('an index is taken only if our platform was saved', async () => {
  const folder = temporaryFolder();
  const both = imageSource(folder)('oci-archive', NAME, 'all');
  await vet(both);

  // Docker saves the whole index, but only the platforms that it has pulled.
  const layout = join(folder, 'unpacked');
  mkdirSync(layout);
  execFileSync('tar', ['-xf', both, '-C', layout]);
  const pathOf = ({ digest }: any) => join(layout, 'blobs', digest.replace(':', '/'));
  const listed = (path: string) => JSON.parse(readFileSync(path, 'utf8')).manifests;
  const images = listed(pathOf(listed(join(layout, 'index.json'))[0]));
  rmSync(pathOf(images.find(({ platform }: any) => platform.architecture === CPU.go)));
  await expect(vet(pack(layout))).rejects.toMatchObject(FOREIGN);
});

test('a tag alone is refused, with a command that gives it a name', async () => {
  const folder = temporaryFolder();
  const save = imageSource(folder);
  const { message, remedy } = await vet(save('oci-archive', 'dev')).catch((error) => error);
  expect(message).toContain('only the tag "dev"');
  execFileSync('sh', ['-c', /`(.*)`/.exec(remedy)![1]!], { cwd: folder });
  await vet(join(folder, 'named.tar'));
  await expect(vet(save('oci-archive', 'MyApp:dev'))).rejects.toThrow('the invalid name "MyApp:dev"');
});

test('indexes that nest too deep are refused, and one that lists itself ends', async () => {
  const layout = join(temporaryFolder(), 'layout');
  const annotations = { 'io.containerd.image.name': NAME };
  const listing = (next: number) =>
    JSON.stringify({ manifests: Array.from({ length: 20 }, () => ({ digest: `sha256:${next}`, annotations })) });
  writeFiles(layout, { 'oci-layout': '{}', 'index.json': listing(0), 'blobs/sha256/0': listing(0) });
  await vet(pack(layout));
  for (let level = 0; level < 10; level++) writeFiles(layout, { [`blobs/sha256/${level}`]: listing(level + 1) });
  await expect(vet(pack(layout))).rejects.toThrow('nested more than 8 deep');
});

test('a damaged archive is taken or refused, and never crashes the reader', async () => {
  const path = imageSource(temporaryFolder())('oci-archive', NAME);
  const whole = readFileSync(path);
  const place = fc.oneof(fc.nat(3000), fc.integer({ min: whole.length - 8000, max: whole.length - 1 }));
  const damaged = fc.asyncProperty(place, fc.option(fc.nat(255)), async (at, byte) => {
    writeFileSync(path, byte === null ? whole.subarray(0, at) : whole.with(at, byte));
    await vet(path).catch((error) => expect(error).toBeInstanceOf(InputError));
  });
  await fc.assert(damaged, { seed: 12, numRuns: 80 });
});

test('a name has the full form that skopeo gives it', () => {
  const save = imageSource(temporaryFolder());
  const hosts = ['localhost/app', 'localhost:5000/a/b:1', 'index.docker.io/app', 'r.test/a__b-c.d:V_1'];
  for (const name of ['app', 'app:dev', 'team/app', 'localhost:5000', 'r.test', ...hosts]) {
    const manifest = execFileSync('tar', ['-xOf', save('docker-archive', name), 'manifest.json']);
    expect([fullImageName(name)]).toEqual(JSON.parse(String(manifest))[0].RepoTags);
  }
  for (const name of ['App', 'a//b', 'a:', `sha256:${'a'.repeat(64)}`]) expect(fullImageName(name)).toBeUndefined();
});
