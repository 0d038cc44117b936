import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { templateOf } from '../../../electron/engine/templates/read.ts';
import { render } from '../../../electron/engine/templates/render.ts';

const HEAD = 'apiVersion: v1\nkind: Thing\nmetadata: {name: one}\n';
const rendered = (body: string, values: Record<string, string>): any => render(templateOf(HEAD + body), values)[0];
const refusedAt = (...variables: string[]) =>
  expect.objectContaining({
    problems: variables.map((name) => expect.objectContaining({ field: `variables.${name}` })),
  });

const AWKWARD = [
  'a$b$&c',
  "it's: #1",
  '0123',
  'no',
  '~',
  '1e3',
  '1.10',
  '*a',
  '${B}',
  'a"b\\c',
  ' a ',
  'a\n---\nkind: Other',
];
const awkward = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.string({ unit: fc.constantFrom(...Array.from('a0 \n\t:#\'"\\$&*!|>-,[]{}%@`é')), minLength: 1 }),
);

describe('a value arrives as that exact string', () => {
  const places = (V: string) => `plain: \${${V}}
single: '\${${V}}'
double: "\${${V}}"
inside: a-\${${V}}-z # \${${V}}
flow: [x, "\${${V}}"]
keyed:
  k\${${V}}: 1
block: |-
  \${${V}}
`;
  const expected = (value: string) => ({
    plain: value,
    single: value,
    double: value,
    inside: `a-${value}-z`,
    flow: ['x', value],
    keyed: { [`k${value}`]: 1 },
    block: value,
  });
  const indented = (text: string) => text.replaceAll(/^(?=.)/gm, '    ');

  test.each(AWKWARD)('%j, wherever the template puts it', (V) => {
    expect(rendered(places('V'), { V })).toMatchObject(expected(V));
  });

  test('a password, also in YAML within YAML and in JSON, or else it is refused at its field', async () => {
    const nested = `stringData:\n  yaml: |\n${indented(places('PASSWORD'))}  json: '{"password": "\${PASSWORD}"}'\n`;
    const property = fc.property(awkward, (PASSWORD) => {
      const attempt = () => rendered(places('PASSWORD') + nested, { PASSWORD });
      const later = PASSWORD.split('\n').slice(1).filter(Boolean);
      if (later.length > 0 && later.every((line) => line.startsWith('  ')))
        return void expect(attempt).toThrow(refusedAt('PASSWORD'));
      const object = attempt();
      expect(object).toMatchObject(expected(PASSWORD));
      expect(parse(object.stringData.yaml, { version: '1.1' })).toEqual(expected(PASSWORD));
      expect(JSON.parse(object.stringData.json)).toEqual({ password: PASSWORD });
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('a number or a boolean, where only text can be', () => {
    const body = 'stringData:\n  a: ${N}\nspec:\n  name: ${B}\n  labels:\n    a: ${N}\n  password: ${MY_PASSWORD}\n';
    expect(rendered(body, { N: '12', B: 'true', MY_PASSWORD: '34' })).toMatchObject({
      stringData: { a: '12' },
      spec: { name: 'true', labels: { a: '12' }, password: '34' },
    });
  });
});

test('quotes round a number make it text, as in clusterctl, and a line in a Secret gains none', () => {
  const body = 'owner: ${N}\nstringData:\n  a: "note: ${V}"\n  b: me:${W}\n';
  expect(rendered(body, { N: '"123"', V: '0123', W: "it's: #1" })).toMatchObject({
    owner: '123',
    stringData: { a: 'note: 0123', b: "me:it's: #1" },
  });
});

test('an unquoted variable may be a number, a boolean, a list or whole lines', () => {
  const body =
    'count: ${N}\nflag: ${B}\nlist: ${L}\nspread: [a, ${S}]\nnone: ${E}\nblank: ${U:=""}\nmore:\n  a: 1\n  ${LINES}\n';
  expect(rendered(body, { N: '3', B: 'false', L: '["a", 1]', S: 'b,c', E: '', LINES: 'b: 2\n  c: 3' })).toMatchObject({
    count: 3,
    flag: false,
    list: ['a', 1],
    spread: ['a', 'b', 'c'],
    none: null,
    blank: '',
    more: { a: 1, b: 2, c: 3 },
  });
});

test.each([
  ['preKubeadmCommands:\n- echo "${V}"', 'a$b$&c', "it's: #1"],
  ["preKubeadmCommands:\n- echo '${V}'", "it's: #1", 'a$b$&c'],
  ['preKubeadmCommands:\n- echo ${V}', 'a; b', '0123'],
  ['content: |\n  #!/bin/sh\n  echo "it\'s ${V}"', 'a$b', "it's"],
  ['content: |\n  [Global]\n  password = "${V}"', 'a"b', "it's: #1"],
  ['content: |\n  [Global]\n  password = ${V}', "it's: #1", 'a$b$&c'],
  ['stringData:\n  a: user="${V}" ${V}', 'a"b', "it's: #1"],
  ['plain: ${V}', '"quoted"', 'not "quoted"'],
  ['block: |\n  ${V}', 'a\n  b', 'a\nb'],
  ['part: ${V:0:1}', 'é', 'e'],
])('%j refuses %j at its field and takes %j', (body, refused, taken) => {
  expect(() => rendered(body, { V: refused })).toThrow(refusedAt('V'));
  expect(() => rendered(body, { V: refused })).not.toThrow(refused);
  expect(JSON.stringify(rendered(body, { V: taken }))).toContain(JSON.stringify(taken).slice(1, -1));
});

test('all missing variables are reported together, and an empty one is not missing', () => {
  expect(() => rendered('a: ${A}${B}${C}${D:=d}${constructor}', { B: '' })).toThrow(refusedAt('A', 'C', 'constructor'));
});

test.each([
  ['a: 1\nb: ${A-d}', /Line 5 has a \$\{…\}/],
  ['a: [1\nb: 2', /Line 5: This is not valid YAML/],
  [`a: ${'${A:='.repeat(21)}${'}'.repeat(21)}`, /more than 20 deep/],
  [`a: ${'['.repeat(300)}${']'.repeat(300)}`, /more than 100 deep/],
  [`a: ${'['.repeat(20_000)}`, /more than 100 deep/],
  ['a: &a [*a]', /aliases/],
  [
    `a0: &a0 [x]\n${Array.from('123456789')
      .map((n) => `a${n}: &a${n} [${`*a${+n - 1},`.repeat(9)}]`)
      .join('\n')}`,
    /aliases/,
  ],
  [`a: ${'${A//a/'.repeat(12)}aa${'}'.repeat(12)}`, /8 MiB/],
  [Array.from({ length: 501 }, (_, n) => `a${n}: \${V${n}:=a}`).join('\n'), /500 variables/],
  [`---\n${HEAD}`.repeat(1000), /1000 objects/],
  ['---\njust words', /line 5 is not a Kubernetes object/],
])('a bad template is refused with its cause (%#)', (body, message) => {
  expect(() => rendered(body, { A: 'aaaaaaaa' })).toThrow(
    expect.objectContaining({ code: 'invalid-template', message: expect.stringMatching(message) }),
  );
});

test('no text makes anything but objects or a refusal', async () => {
  const unit = fc.constantFrom(...Array.from('\n\n  :-#"\'[]{}|&*!?,a'), '${V}', '${V}', ': ', 'data', '<<', '${');
  const property = fc.property(fc.string({ unit, maxLength: 25 }), awkward, (body, V) => {
    try {
      expect(rendered(body, { V }).kind).toBe('Thing');
    } catch (error) {
      expect(error).toMatchObject({ code: expect.stringMatching(/^invalid-(?:template|answers)$/) });
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
