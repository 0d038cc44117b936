import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { OutputFile } from 'esbuild';
import { SlipwayError } from '../../shared/common/errors.ts';
import { CHECKOUT } from '../bootstrap/checkout.js';
import { goModuleFiles, inlineGoModules } from './go-modules.ts';
import { isFresh, modified, stampedFiles, stampPath, writeDated } from './stamp.ts';
import { TARGETS, type Bundle, type TargetName } from './targets.ts';

/** What every bundle depends on besides its own sources. The lock file stands for node_modules. */
const COMMON_INPUTS = [
  'package-lock.json',
  'scripts/bootstrap/required-builtins.js',
  'scripts/build/build.ts',
  'scripts/build/go-modules.ts',
  'scripts/build/targets.ts',
];

/** File times come from a coarser clock than Date's, so an edit just after the start could look older than it. */
const CLOCK_TICK_MS = 20;
const DAY_MS = 24 * 60 * 60 * 1000;

interface Bundled {
  inputs: string[];
  outputs: OutputFile[];
}

export async function buildTargets(names: readonly TargetName[], root: string = CHECKOUT): Promise<void> {
  const stale = names.filter((name) => !isFresh(root, name));
  const results = await Promise.allSettled(stale.map((name) => buildTarget(name, root)));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

async function buildTarget(name: TargetName, root: string): Promise<void> {
  const began = new Date(Date.now() - CLOCK_TICK_MS);
  const bundles = await Promise.all(TARGETS[name].map((options) => bundle(options, root)));

  // Entry points go last, so that whoever starts one finds its chunks.
  const outputs = bundles
    .flatMap((each) => each.outputs)
    .sort((a, b) => Number(isChunk(b.path)) - Number(isChunk(a.path)));
  for (const output of outputs) writeDated(output.path, output.contents, began);

  const previous = stampedFiles(root, name);
  const written = outputs.map((output) => relative(root, output.path));
  const files = new Set([
    ...COMMON_INPUTS,
    ...goModuleFiles(root),
    ...bundles.flatMap((each) => each.inputs),
    ...written,
  ]);
  writeDated(stampPath(root, name), [...files, ''].join('\n'), began);
  removeOldChunks(root, previous);
  console.error(`Built ${name} in ${((Date.now() - began.getTime()) / 1000).toFixed(1)} s`);
}

async function bundle(options: Bundle, root: string): Promise<Bundled> {
  const { build } = await import('esbuild');
  try {
    const { metafile, outputFiles } = await build({
      ...options,
      absWorkingDir: root,
      outdir: 'dist',
      bundle: true,
      write: false,
      metafile: true,
      logLevel: 'warning',
      plugins: [inlineGoModules, ...(options.plugins ?? [])],
    });
    const inputs = Object.keys(metafile.inputs).filter(
      (file) => !file.includes('node_modules/') && existsSync(join(root, file)),
    );
    return { inputs, outputs: outputFiles };
  } catch (cause) {
    throw new SlipwayError('build-failed', `${Object.values(options.entryPoints).join(' and ')} did not build.`, {
      cause,
      remedy: 'Fix the errors above, then run `npm run build`.',
    });
  }
}

function isChunk(path: string): boolean {
  return basename(path).includes('-chunk-');
}

/** A running program still loads the chunks of the build that it started from, so old chunks are kept for a day. */
function removeOldChunks(root: string, justReplaced: readonly string[]): void {
  const inUse = new Set([...justReplaced, ...Object.keys(TARGETS).flatMap((name) => stampedFiles(root, name))]);
  for (const chunk of readdirSync(join(root, 'dist'), { recursive: true, encoding: 'utf8' }).filter(isChunk)) {
    const path = join(root, 'dist', chunk);
    const isOld = (modified(path) ?? Infinity) < Date.now() - DAY_MS;
    if (isOld && !inUse.has(join('dist', chunk))) rmSync(path, { force: true });
  }
}
