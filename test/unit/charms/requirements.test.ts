import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCharm } from '../../../electron/engine/models/charms/read-charm.ts';
import { checkAssumes } from '../../../electron/engine/models/charms/assumes.ts';
import { checkBase, hookImage, pythonFor } from '../../../shared/common/models/bases.ts';
import { folderOf, refusalOf } from './fixtures.ts';

const source = (yaml: string) => readCharm(folderOf({ 'charmcraft.yaml': `name: web\n${yaml}`, 'src/charm.py': '' }));
const packed = (bases: string, metadata = 'name: web') =>
  readCharm(folderOf({ 'metadata.yaml': metadata, 'manifest.yaml': `bases: ${bases}`, dispatch: '' }));

test.each([
  ['', '3.12'],
  ['base: ubuntu@22.04\nplatforms: {amd64: }', '3.10'],
  ['platforms: {"ubuntu@20.04:amd64": , "ubuntu@22.04:amd64": }', '3.10'],
  ['platforms: {focal: {build-on: ["ubuntu@24.04:amd64"], build-for: ["ubuntu@20.04:amd64"]}}', '3.8'],
  ['bases: [{name: ubuntu, channel: 20.04}]', '3.8'],
  ['bases: [{build-on: [{name: ubuntu, channel: "24.04"}], run-on: [{name: ubuntu, channel: "22.04"}]}]', '3.10'],
])('a source tree with %j runs on Python %s', async (yaml, python) => {
  expect(pythonFor(await source(yaml))).toBe(python);
});

test("a packed charm runs on its manifest's base, unless the user names an image", async () => {
  const info = await packed('[{name: ubuntu, channel: 20.04/stable, architectures: [amd64]}]');
  expect(hookImage('repo', { charm: { info } })).toBe('repo/charm-base:python-3.8');
  expect(hookImage('repo', { charm: { info }, baseImage: 'mine:1' })).toBe('mine:1');
  checkBase(info, { architectures: ['arm64', 'amd64'] });
  expect(await refusalOf(() => checkBase(info, { architectures: ['arm64'], baseImage: 'mine:1' }))).toBe(
    `"web" is built for amd64, and the cluster's nodes are arm64.`,
  );
});

test('a base with no image is refused, but not with an image named or for a podspec charm', async () => {
  const bases = '[{name: ubuntu, channel: "26.04", architectures: [all]}]';
  const info = await packed(bases);
  const architectures = ['amd64'];
  expect(await refusalOf(() => checkBase(info, { architectures }))).toMatch(/ubuntu 26.04.*20.04, 22.04, 24.04/);
  checkBase(info, { architectures, baseImage: 'mine:1' });
  checkBase(await packed(bases, 'name: web\nseries: [kubernetes]'), { architectures });
});

test.each([
  ['[k8s-api, juju >= 3.1, juju<4, k8s-api >= 1.9]', undefined],
  ['[{any-of: [{all-of: [juju >= 2.9.44, juju < 3]}, {all-of: [juju >= 3.4.3, juju < 4]}]}]', undefined],
  ['[juju >= 4.0-beta1]', /assumes juju >= 4.0-beta1 \(Slipway acts as Juju 3\.6/],
  ['[k8s-api >= 1.35]', /the cluster runs Kubernetes v1.34.3-eks/],
  ['[{any-of: [juju < 3, lxd]}]', /one of \[juju < 3 .*; lxd \(Slipway has no such feature\)\]/],
])('assumes %s', async (assumes, refusal) => {
  const info = await source(`assumes: ${assumes}`);
  const check = () => checkAssumes(info, 'v1.34.3-eks');
  if (refusal) expect(await refusalOf(check)).toMatch(refusal);
  else expect(check).not.toThrow();
});

test('a version is either below a bound or at least that bound, by its numbers', async () => {
  const version = fc.tuple(fc.nat(11), fc.nat(11), fc.nat(11));
  const rank = (parts: number[]) => parts.reduce((sum, part) => sum * 100 + part);
  const property = fc.property(version, version, (have, bound) => {
    const check = (operator: string) => () =>
      checkAssumes({ name: 'web', assumes: [`k8s-api ${operator} ${bound.join('.')}`] }, `v${have.join('.')}`);
    const [holds, fails] = rank(have) < rank(bound) ? ['<', '>='] : ['>=', '<'];
    expect(check(holds)).not.toThrow();
    expect(check(fails)).toThrow('assumes');
  });
  await fc.assert(property, { seed: 6 });
});

test('a source tree that needs charmcraft says so', async () => {
  expect(await refusalOf(source('extensions: [flask-framework]'))).toMatch(/only charmcraft can expand/);
  const yaml = 'name: web\ncharm-libs: [{lib: data-platform.interfaces, version: "0.3"}]';
  const files = { 'charmcraft.yaml': yaml, 'src/charm.py': '' };
  const library = 'lib/charms/data_platform/v0/interfaces.py';
  expect(await refusalOf(readCharm(folderOf(files)))).toContain(library);
  expect((await readCharm(folderOf({ ...files, [library]: '' }))).name).toBe('web');
});
