import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkVersion, isOlder } from '../../../electron/engine/models/upgrade/versions.ts';
import { baseImageIn, repositoryOf, retag, tagOf } from '../../../shared/node/juju/image-rules.ts';

const DIGEST = `@sha256:${'ab'.repeat(32)}`;

test('a retag keeps the registry with its port, and drops the digest', async () => {
  const host = fc.constantFrom('', 'localhost/', 'localhost:5000/', 'Registry.example.test:443/', '[::1]:5000/');
  const path = fc.array(fc.stringMatching(/^[a-z0-9]{1,8}([._-][a-z0-9]{1,8})?$/), { maxLength: 3 });
  const ending = fc.constantFrom('', ':2.9.0', ':latest', DIGEST, `:2.9.0${DIGEST}`);
  await fc.assert(
    fc.property(host, path, ending, (registry, parts, old) => {
      const name = registry + [...parts, 'jujud-operator'].join('/');
      expect(retag(name + old, '3.6.1')).toBe(`${name}:3.6.1`);
      expect(tagOf(name + old)).toBe(/^:([\w.]+)/.exec(old)?.[1]);
    }),
    { seed: 1 },
  );
});

test('version zero keeps the tag', () => {
  expect(retag('a/jujud-operator:2.9.0', '0.0.0')).toBe('a/jujud-operator:2.9.0');
});

test.each(['', 'a b/jujud-operator:1', 'a//jujud-operator:1', 'a/jujud-operator:1@sha256:short'])(
  '"%s" is not an image',
  (image) => {
    expect(() => retag(image, '3.6.1')).toThrow('is not valid');
  },
);

test('the repository is what comes before jujud-operator', () => {
  expect(repositoryOf('localhost:5000/team/jujud-operator:1')).toBe('localhost:5000/team');
  expect(repositoryOf('jujud-operator:1')).toBe('docker.io/jujusolutions');
  expect(() => repositoryOf('jujud-operator/jujud-operator:1')).toThrow('exactly once');
  expect(() => repositoryOf('nginx')).toThrow('exactly once');
});

test("a base's risk is in its tag unless it is stable", () => {
  expect(baseImageIn('r', { os: 'ubuntu', track: '22.04', risk: 'stable' })).toBe('r/charm-base:ubuntu-22.04');
  expect(baseImageIn('r', { os: 'ubuntu', track: '22.04', risk: 'edge' })).toBe('r/charm-base:ubuntu-22.04-edge');
});

test('versions are ordered by number, with pre-releases first', () => {
  const ordered = [
    '0.9.0',
    '0.10.0',
    '3.5.9',
    '3.6-beta2',
    '3.6-beta10',
    '3.6-rc1',
    '3.6.0',
    '3.6.0.1',
    '3.6.1',
    '10.0.0',
  ];
  for (const [i, one] of ordered.entries())
    for (const [j, other] of ordered.entries()) expect(isOlder(one, other), `${one} < ${other}`).toBe(i < j);
  expect(isOlder('1.0.0', 'latest')).toBe(false);
});

test.each(['', 'latest', '3.6', 'v3.6.1', '3.6.1\n'])('%j is not a version', (text) => {
  expect(() => checkVersion(text)).toThrow('is not a version');
});
