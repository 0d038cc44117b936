import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import type { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { createProgram } from '../../../electron/cli/grammar/program.ts';
import { Output } from '../../../electron/cli/output.ts';

const ROOT = join(import.meta.dirname, '../../..');
const PAGES = ['README.md', ...globSync('docs/**/*.md', { cwd: ROOT })];
const SOURCES = globSync(['{agent,electron,providers,renderer,scripts,shared}/**/*.{ts,tsx,js}', '*.yml'], {
  cwd: ROOT,
});
const output = new Output(false);

const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
const exists = (file: string) => existsSync(join(ROOT, file));
const prose = (page: string) => read(page).replaceAll(/^```.*?^```/gms, '');
const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);
const withInner = (command: Command): Command[] => [command, ...command.commands.flatMap(withInner)];

function linksOf(page: string) {
  return matches(prose(page), /\]\((?!https:)([^)]+)\)/g).map((link) =>
    link.startsWith('#') ? page + link : normalize(join(dirname(page), link)),
  );
}

function resolves(link: string) {
  const [file, anchor] = link.split('#');
  if (!exists(file)) return false;
  if (anchor === undefined) return true;
  const headings = matches(prose(file), /^#+ (.*)$/gm).map((heading) => heading.toLowerCase());
  return headings.some((heading) => heading.replaceAll(/[^\w -]/g, '').replaceAll(' ', '-') === anchor);
}

function faultsIn(files: string[], find: (file: string) => string[], isRight: (found: string) => boolean) {
  const found = files.flatMap((file) => find(file).map((text) => ({ file, text })));
  expect(found).not.toEqual([]);
  return found.filter(({ text }) => !isRight(text));
}

function examplesOf(page: string) {
  const scripts = matches(read(page), /^```sh\n(.*?)^```/gms).join('');
  return matches(scripts.replaceAll('\\\n', ''), /(?:^|\| |^scripts\/)slipway ([^#<>\n]*)/gm);
}

function parses(line: string) {
  const program = createProgram(output);
  for (const command of withInner(program)) if (command.commands.length === 0) command.action(() => {});
  const words = matches(line.replaceAll(/\[.*?\]/g, ''), /((?:[^\s'"]|'[^']*'|"[^"]*")+)/g);
  return program.parseAsync(words, { from: 'user' }).then(
    () => true,
    () => false,
  );
}

test('every link and anchor resolves, and every page is linked to', () => {
  expect(faultsIn(PAGES, linksOf, resolves)).toEqual([]);
  const linked = new Set(PAGES.flatMap(linksOf).map((link) => link.split('#')[0]));
  expect(PAGES.filter((page) => !linked.has(page))).toEqual(['README.md']);
});

test('every page that the code mentions is there', () => {
  // Cluster API's own manual is under docs/book/.
  const mentions = (file: string) => matches(read(file), /(?<![\w/])(docs\/(?!book\/)[\w/-]+\.md(?:#[\w-]+)?)/g);
  expect(faultsIn(SOURCES, mentions, resolves)).toEqual([]);
});

test('every source path that the manual mentions is there', () => {
  const paths = (page: string) =>
    matches(read(page), /`((?:agent|assets|docs|electron|providers|renderer|scripts|shared|test)\/[\w./-]*)`/g);
  expect(faultsIn(PAGES, paths, exists)).toEqual([]);
});

test('every listed error code is used, and the manual names only listed ones', () => {
  const list = 'shared/common/error-codes.ts';
  const codes = matches(read(list), /\| '([\w-]+)'(?!})/g);
  const others = SOURCES.filter((file) => file !== list).map(read);
  expect(codes.filter((code) => !others.some((source) => source.includes(`'${code}'`)))).toEqual([]);
  const named = (page: string) => matches(read(page), /(?:"code": ?"|\berror code `)([\w-]+)/g);
  expect(faultsIn(PAGES, named, (code) => codes.includes(code))).toEqual([]);
});

test('every command in an example parses', async () => {
  // A folder with no settings, which a command would take up.
  vi.stubEnv('SLIPWAY_HOME', import.meta.dirname);
  const lines = [...PAGES.flatMap(examplesOf), 'cluster create --no-such-flag'];
  const results = await Promise.all(lines.map(parses));
  expect(lines.filter((_line, index) => !results[index])).toEqual(['cluster create --no-such-flag']);
});
