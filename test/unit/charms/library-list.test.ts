import { expect, test } from 'vitest';
import { libraryList } from '../../../electron/engine/models/charms/library-list.ts';
import { openCharm } from '../../../electron/engine/models/charms/open-charm.ts';
import { folderOf, METADATA, refusalOf } from './fixtures.ts';

async function listOf(files: Record<string, string>) {
  using charm = await openCharm(folderOf({ 'metadata.yaml': METADATA, ...files }));
  return await libraryList(charm);
}

const PROJECT = '[project]\ndependencies = ["ops[tracing]>=3", "My_Lib"]\n';

test("requirements.txt comes first, with what only the charm's libraries declare", async () => {
  const library = `PYDEPS = [\n  "PyYAML<5", # "old"\n  'ops[tracing]>=2',\n]\n`;
  const files = { 'lib/charms/a/v0/b.py': library, 'pyproject.toml': PROJECT };
  expect(await listOf({ ...files, 'requirements.txt': '# see https://example.test/ops\npyyaml' })).toEqual({
    requirements: '# see https://example.test/ops\npyyaml\nops[tracing]>=2',
    constraints: '',
  });
  const hashed = 'pyyaml==6 \\\n  --hash=sha256:00\n';
  expect((await listOf({ ...files, 'requirements.txt': hashed }))?.requirements).toBe(hashed);
  expect(await listOf({})).toBeUndefined();
});

test('pyproject.toml gives the libraries, and uv.lock their versions', async () => {
  const lock = `
[[package]]
name = "web"
version = "0"
source = { virtual = "." }
[[package]]
name = "ops"
version = "3.1"
source = { registry = "index" }
[[package]]
name = "my-lib"
version = "2"
source = { registry = "index" }
resolution-markers = ["python_version < '3.9'", "os_name == 'nt'"]
`;
  expect(await listOf({ 'pyproject.toml': `\uFEFF${PROJECT.replaceAll('\n', '\r\n')}`, 'uv.lock': lock })).toEqual({
    requirements: 'ops[tracing]>=3\nMy_Lib',
    constraints: "ops==3.1\nmy-lib==2; (python_version < '3.9') or (os_name == 'nt')",
  });
});

test.each([
  ['requirements.txt', 'git+https://example.test/ops.git', /not a wheel/],
  ['requirements.txt', 'ops @ https://example.test/ops.tar.gz ; os_name == "posix"', /not a wheel/],
  ['requirements.txt', '-e .', /not a wheel/],
  ['requirements.txt', 'ops\n--no-binary :all:', /not a wheel/],
  ['pyproject.toml', '[project]\ndependencies = ["ops @ file:///ops"]', /not a wheel/],
  ['pyproject.toml', `${PROJECT}[tool.uv.sources]\nmy-lib = { path = "../lib" }`, /"my-lib" from a source/],
  ['pyproject.toml', '[tool.poetry.dependencies]\nops = "^2"', /no "project.dependencies"/],
  ['pyproject.toml', '[project]\ndependencies = "ops"', /"project.dependencies" is missing or has the wrong form/],
  ['pyproject.toml', '[project]\ndependencies = [,', /^pyproject.toml:2: /],
  ['pyproject.toml', `a = ${'['.repeat(5000)}`, /^pyproject.toml:1: /],
])('%s is refused, case %#', async (name, text, message) => {
  expect(await refusalOf(listOf({ [name]: text }))).toMatch(message);
});
