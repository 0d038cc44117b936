import { execFile } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { parseKubeconfig } from '../../../shared/node/kube/access/read.ts';
import { CHECKOUT } from '../../../scripts/bootstrap/checkout.js';
import { YamlFile } from '../../../shared/node/yaml/read.ts';

const read = (text: string, maxDepth?: number) =>
  new YamlFile(text, { scalars: 'typed', merge: true, maxDepth }, (why) => new RangeError(why)).data();

test('only the shared reader parses YAML', () => {
  const ownParser =
    /import (?!type )(\w|\* as|\{[^}]*\b(parse\w*|Composer|Parser)\b)[^;]*from 'yaml'|import\('yaml'\)|'(js-yaml|yaml\/\w+)'/;
  const sources = globSync('{agent,electron,providers,renderer,shared}/**/*.{ts,tsx}', { cwd: CHECKOUT });
  const parsers = sources.filter((file) => ownParser.test(readFileSync(join(CHECKOUT, file), 'utf8')));
  expect(parsers.toSorted()).toEqual(['shared/node/yaml/limits.ts', 'shared/node/yaml/read.ts']);
});

test('every reader refuses costly YAML by its limit, within 384 MiB', { timeout: 120_000 }, async () => {
  const program = join(CHECKOUT, 'test/support/costly-yaml.ts');
  const { stdout } = await promisify(execFile)(process.execPath, ['--max-old-space-size=384', program]);
  const said: Record<string, Record<string, string>> = JSON.parse(stdout);
  const limits = {
    brackets: /nests more than \d+ deep/,
    dashes: /nests more than \d+ deep/,
    'alias chain': /nests more than \d+ deep/,
    'alias bomb': /over 10,000 uses of anchors and aliases/,
    'merge bomb': /over 10,000 uses of anchors and aliases/,
    'repeated text': /aliases repeat over 8 MiB/,
    list: /over 500,000 words/,
    'block of lines': /over 500,000 words/,
    documents: /over 5,000 documents/,
    'stray brackets': /not valid YAML/,
    mistakes: /not valid YAML/,
  };
  expect(Object.keys(said)).toEqual(Object.keys(limits));
  for (const [shape, limit] of Object.entries(limits))
    for (const [reader, message] of Object.entries(said[shape]!)) expect(message, `${reader}, ${shape}`).toMatch(limit);
});

test('the limit on depth is exact, however the nesting is written', () => {
  const shapes = [
    (depth: number) => '['.repeat(depth) + ']'.repeat(depth),
    (depth: number) => `${'- '.repeat(depth)}a`,
    (depth: number) => Array.from({ length: depth }, (_, n) => `${' '.repeat(n)}a:`).join('\n'),
  ];
  for (const nested of shapes) {
    expect(read(nested(7), 7)).toEqual(parse(nested(7)));
    expect(() => read(nested(8), 7)).toThrow('more than 7 deep');
  }
});

test('a kubeconfig of 1,000 clusters that share a user’s settings is read', () => {
  const users = Array.from({ length: 1000 }, (_, n) => `- name: u${n}\n  user: ${n ? '*one' : '&one {token: t}'}\n`);
  const clusters = Array.from({ length: 1000 }, (_, n) => ({
    name: `c${n}`,
    cluster: { server: 'https://127.0.0.1', 'certificate-authority-data': 'A'.repeat(1500) },
  }));
  const config = parseKubeconfig(`${stringify({ clusters })}users:\n${users.join('')}`, 'config');
  expect(config.clusters).toHaveLength(1000);
  expect(config.users?.at(-1)).toEqual({ name: 'u999', user: { token: 't' } });
});

test('any data is read as the library reads it, and any text is read or refused', async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue({ maxDepth: 4 }), async (value) => {
      const text = stringify({ one: value, again: value });
      expect(read(text)).toEqual(parse(text, { merge: true }));
    }),
    { seed: 12, numRuns: 200 },
  );
  const pieces = fc.constantFrom(
    ...'[|]|{|}|- |: |? |,|\n|\n  |&a |*a |<<: |!x |!!set |!!omap |"|a|---\n|>'.split('|'),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 12 }), async (parts) => {
      try {
        read(parts.join(''));
      } catch (error) {
        expect(error).toBeInstanceOf(RangeError);
      }
    }),
    { seed: 12, numRuns: 2000 },
  );
});
