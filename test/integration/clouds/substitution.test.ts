// Our reading of a template against that of the real clusterctl.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { ADDON_SOURCES } from '../../../electron/engine/components/addon-sources.ts';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { PLATFORMS } from '../../../electron/engine/platforms/index.ts';
import { evaluate, joined } from '../../../electron/engine/templates/evaluate.ts';
import { parseObjects } from '../../../electron/engine/templates/objects.ts';
import { suppliedVariables } from '../../../electron/engine/templates/questions.ts';
import { templateOf } from '../../../electron/engine/templates/read.ts';
import { render } from '../../../electron/engine/templates/render.ts';
import { parseTemplate, variablesIn } from '../../../electron/engine/templates/syntax.ts';
import { TestHome } from '../../support/home.ts';

const home = new TestHome();
afterAll(() => home[Symbol.asyncDispose]());
const program = await componentFile('clusterctl', 'bin/clusterctl');

function clusterctl(text: string, values: Record<string, string>) {
  const { status, stdout, stderr } = spawnSync(program, ['generate', 'yaml', '--from', home.file('in.yaml', text)], {
    env: { ...values, HOME: home.folder, CLUSTERCTL_DISABLE_VERSIONCHECK: 'true' },
    encoding: 'utf8',
  });
  return { objects: status === 0 ? parseAllDocuments(stdout).map((one) => one.toJS()) : undefined, stderr };
}

/** The text that pasting makes, or nothing where clusterctl is expected to fail. */
function pasted(text: string, values: Record<string, string>) {
  try {
    const parts = parseTemplate(text);
    const pieces = evaluate(parts, values);
    if (variablesIn(parts).some(({ name, required }) => required && !(name in values))) return undefined;
    return pieces.some((piece) => typeof piece !== 'string' && piece.problem) ? undefined : joined(pieces);
  } catch (error) {
    expect(error).toMatchObject({ code: 'invalid-template' });
    return undefined;
  }
}

const HEAD = 'apiVersion: v1\nkind: Thing\nmetadata: {name: one}\n';
const inBlocks = (texts: string[]) => HEAD + texts.map((text, index) => `k${index}: |-\n  <${text}>\n`).join('');

function agree(texts: string[], values: Record<string, string>) {
  const text = inBlocks(texts);
  const ours = pasted(text, values);
  expect(ours === undefined ? undefined : parseObjects(ours)).toEqual(clusterctl(text, values).objects);
}

const textOf = (units: string[], minLength = 0, maxLength = 6) =>
  fc.array(fc.constantFrom(...units), { minLength, maxLength }).map((parts) => parts.join(''));
const ascii = textOf(Array.from('aabbAv.1/*$&\\ "[-'));
const values = fc.record({
  A: ascii,
  B: textOf(Array.from('ab'), 0, 1),
  U: textOf(Array.from('aéÉßİ€😀ǆ')),
  N: fc.constantFrom('0', '2', 'x', ''),
});

test('every form gives what clusterctl gives', async () => {
  const name = fc.constantFrom('A', 'B', 'U');
  const word = fc.oneof(
    textOf([...Array.from('abv.1&"* '), '$$', '\\/', '\\\\'], 1, 2),
    fc.constant('${B}'),
    fc.constant('${UNSET:=a}'),
  );
  const glob = textOf(
    [...Array.from('ab.**??'), '[ab]', '[^a]', '[a-v]', '\\*', '[', ']a[', '[\\]a]', '[a-]', '\\'],
    1,
    3,
  );
  const number = fc.constantFrom('0', '1', '3', '9', '+2', 'x', ' 1', '${N}');
  const form = (...parts: (fc.Arbitrary<string> | string[])[]) =>
    fc
      .tuple(...parts.map((part) => (Array.isArray(part) ? fc.constantFrom(...part) : part)))
      .map((all) => `\${${all.join('')}}`);
  const expression = fc.oneof(
    form(['', ' ', '\t'], name, ['', ' ']),
    form(['#'], name),
    form(name, ['^', '^^', ',', ',,', '^,']),
    form(['A', 'B', 'UNSET'], [':=', '=', ':-', ':?', ':+'], word, word),
    form(['A:'], number),
    form(['A:'], number, [':', '::'], number),
    form(['A'], ['#', '##', '%', '%%'], fc.oneof(glob, fc.constant('${B}'))),
    form(name, ['/', '//', '/#', '/%'], word, ['/', '//'], fc.oneof(word, fc.constant(''))),
    fc.constantFrom('$A', '$$', '$$$', '$${A}', '$$${A}', '\\\\${A}', '\\/', '${UNSET:=$${B}}'),
  );
  const property = fc.property(fc.array(expression, { minLength: 150, maxLength: 150 }), values, (texts, given) => {
    expect(pasted(inBlocks(texts), given)).toBeDefined();
    agree(texts, given);
  });
  await fc.assert(property, { seed: 1, numRuns: 20, endOnFailure: true });
});

test('whatever follows ${ is accepted or refused as clusterctl does', async () => {
  const scribble = textOf([...Array.from('}}}:=-+#%/^1a$\\ '), '${B', '${B}'], 0, 5).map((text) => `\${A${text}}`);
  await fc.assert(
    fc.property(scribble, values, (text, given) => agree([text], given)),
    { seed: 1, numRuns: 40, endOnFailure: true },
  );
  for (const text of ['${A-d}', '${A+d}', '${}', '${A', '${A#}', '${A:2:-1}', '${U:0:1}', '${A:${M}}', '${A:${M}:9}']) {
    agree([text], { A: 'abcdef', U: 'é', M: '-2' });
  }
});

test('the same variables are missing', () => {
  const text = inBlocks(['${A} ${A:=d} ${B:=d} ${B} ${C:=} ${D:=${E}} ${F#v} ${#G} ${H^^} ${EMPTY}']);
  const theirs = /\[(.*)\]/.exec(clusterctl(text, { EMPTY: '' }).stderr)![1].split(', ');
  expect(theirs).toContain('A');
  expect(() => render(templateOf(text), { EMPTY: '' })).toThrow(
    expect.objectContaining({
      problems: theirs.map((name) => expect.objectContaining({ field: `variables.${name}` })),
    }),
  );
});

test("the template's own YAML means what it means to clusterctl", () => {
  const scalars = `y N yes oN Off ~ Null nULL 0644 089 0o17 0x1F -0x1f 0b11 1_000 _1 +1 1e3 1.10 .5 5. 1:30 2001-12-14
    1.2.3 0X1f`.split(/\s+/);
  const text = `---\n# nothing\n---\n${HEAD}${scalars.map((one, index) => `k${index}: ${one}\n`).join('')}
base: &base {a: 1, b: 2}
merged: {<<: *base, b: 3}
twice: 1
twice: 2
tagged: [!!str 1, !!int "2", !!binary YQ==]
last: |
  no line break at the end`;
  expect(render(templateOf(text), {})).toEqual(clusterctl(text, {}).objects);
});

const upstream = Object.entries(ADDON_SOURCES).flatMap(([module, paths]) =>
  paths.filter((path) => path.startsWith('templates/cluster')).map((path) => `${module}/${path}`),
);

test.each(upstream)('%s renders as it does in clusterctl', async (file) => {
  const text = readFileSync(await componentFile('addons', file), 'utf8');
  const template = templateOf(text);
  const required = template.variables.filter((variable) => variable.required);
  const given = {
    ...Object.fromEntries(required.map(({ name }) => [name, `a$b$&c-${name}`])),
    ...suppliedVariables({ ...PLATFORMS[0].info.defaults, name: 'demo' }),
  };
  expect(render(template, given)).toEqual(clusterctl(text, given).objects);
});
