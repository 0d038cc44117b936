import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../../../scripts/bootstrap/checkout.js';
import { temporaryFolder, writeFiles } from '../components/fixtures.ts';

/** Lints these files with the project's own configuration. Returns the broken rules and their messages, by file. */
function lint(files: Record<string, string>) {
  const project = temporaryFolder();
  const config = JSON.parse(readFileSync(join(CHECKOUT, '.oxlintrc.json'), 'utf8'));
  config.jsPlugins = config.jsPlugins.map((path) => join(CHECKOUT, path));
  writeFiles(project, { '.oxlintrc.json': JSON.stringify(config), ...files });
  const { stdout } = spawnSync(process.execPath, [join(CHECKOUT, 'node_modules/.bin/oxlint'), '--format=json'], {
    cwd: project,
    encoding: 'utf8',
  });
  const { diagnostics } = JSON.parse(stdout);
  return Object.fromEntries(diagnostics.map(({ filename, code, message }) => [filename, `${code} ${message}`]));
}

/** For each pair, a file in the folder that imports the package or the file. */
function importers(pairs: string[][]) {
  return Object.fromEntries(
    pairs.map(([folder, imported], index) => {
      const specifier = /\.tsx?$/.test(imported) ? relative(folder, imported) : imported;
      return [`${folder}/a${index}.ts`, `export { a } from '${specifier}';`];
    }),
  );
}

const ENGINE = 'electron/engine';

test('each kind of forbidden import is refused', () => {
  const breaches = [
    ['shared/common', 'node:fs', 'no-nodejs-modules'],
    ['shared/common', 'react', 'Only renderer may import react'],
    ['shared/common', 'shared/node/async/b.ts', 'shared/common may not import shared/node/async'],
    ['shared/node/os', 'shared/node/process/b.ts', 'may not import shared/node/process'],
    ['shared/node/kube', 'shared/node/juju/b.ts', 'may not import shared/node/juju'],
    ['shared/node/kube', 'electron/main', 'may import electron'],
    ['shared/node/juju', 'agent/b.ts', 'may not import agent'],
    [`${ENGINE}/clusters/move`, `${ENGINE}/models/b.ts`, `${ENGINE}/clusters may not import ${ENGINE}/models`],
    [`${ENGINE}/platforms/aws`, `${ENGINE}/platforms/gcp/b.ts`, 'platforms/aws may not import'],
    [`${ENGINE}/platforms/aws`, `${ENGINE}/platforms/index.ts`, 'platforms/aws may not import'],
    [`${ENGINE}/platforms/cloud`, `${ENGINE}/platforms/aws/b.ts`, 'platforms/cloud may not import'],
    [`${ENGINE}/support`, 'electron/cli/b.ts', 'may not import electron/cli'],
    [`${ENGINE}/support`, 'test/support/b.ts', 'may not import test/support/b.ts'],
    [`${ENGINE}/system`, '@kubernetes/client-node/dist/exec.js', 'Only shared/node/kube may import'],
    [`${ENGINE}/unlisted`, 'shared/common/b.ts', 'may not import shared/common'],
    ['electron/cli', `${ENGINE}/unlisted/b.ts`, `may not import ${ENGINE}/unlisted/b.ts`],
    ['electron/cli', 'electron', 'Only electron/main and electron/preload may import electron'],
    ['electron/cli', 'electron/main/b.ts', 'may not import electron/main'],
    ['electron/main', 'electron/cli/b.ts', 'may not import electron/cli'],
    ['electron/preload', 'shared/node/os/b.ts', 'may not import shared/node/os'],
    ['renderer', 'fs', 'no-nodejs-modules'],
    ['renderer', 'react-aria-components', 'no-restricted-imports'],
    ['renderer', 'shared/node/yaml/b.ts', 'may not import shared/node/yaml'],
    ['agent', `${ENGINE}/paths/b.ts`, `agent may not import ${ENGINE}/paths`],
  ];
  const files = importers(breaches);
  const expected = Object.keys(files).map((file, index) => [file, expect.stringContaining(breaches[index][2])]);
  expect(lint(files)).toEqual(Object.fromEntries(expected));
});

test('imports of a lower layer pass', () => {
  const allowed = [
    ['renderer/home', 'shared/common/b.ts'],
    ['electron/main', 'electron'],
    ['electron/preload', 'electron'],
    ['agent/remote', 'shared/node/juju/b.ts'],
    ['shared/node/kube', '@kubernetes/client-node'],
    [`${ENGINE}/platforms/aws`, `${ENGINE}/platforms/cloud/b.ts`],
    [`${ENGINE}/models`, `${ENGINE}/clusters/b.ts`],
    ['scripts', `${ENGINE}/components/b.ts`],
  ];
  expect(lint(importers(allowed))).toEqual({});
});

const FORMS = {
  static: (path) => `export { a } from '${path}';`,
  dynamic: (path) => `export const a = await import('${path}');`,
  type: (path) => `import type { B } from '${path}'; export type A = B[];`,
  inline: (path) => `export type A = import('${path}').B;`,
};

test.each(Object.entries(FORMS))('a %s import counts, upwards and in a cycle', (_, importing) => {
  const broken = lint({
    'shared/common/up.ts': importing('../node/os/b.ts'),
    'agent/one.ts': FORMS.static('./deep/two.ts'),
    'agent/deep/two.ts': FORMS.static('./three.ts'),
    'agent/deep/three.ts': importing('../one.ts'),
    'agent/outside.ts': FORMS.static('./one.ts'),
  });
  expect(broken).toEqual({
    'shared/common/up.ts': expect.stringContaining('may not import'),
    'agent/one.ts': expect.stringContaining('cycle: agent/deep/two.ts -> agent/deep/three.ts -> agent/one.ts'),
    'agent/deep/two.ts': expect.stringContaining('cycle'),
    'agent/deep/three.ts': expect.stringContaining('cycle'),
  });
});

test('source functions need a return type, and those in tests do not', () => {
  const source = 'export function one() { return 1; }';
  expect(lint({ 'shared/common/a.ts': source, 'test/a.ts': source })).toEqual({
    'shared/common/a.ts': expect.stringContaining('explicit-function-return-type'),
  });
});
