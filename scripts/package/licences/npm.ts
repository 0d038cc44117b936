import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { licencesIn } from '../../../electron/engine/components/install/licences.ts';
import { CHECKOUT } from '../../bootstrap/checkout.js';
import { inlineGoModules } from '../../build/go-modules.ts';
import { type Bundle, TARGETS } from '../../build/targets.ts';
import type { Licences } from './text.ts';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

async function packagesIn(bundle: Bundle): Promise<string[]> {
  const { metafile } = await build({
    ...bundle,
    absWorkingDir: CHECKOUT,
    outdir: 'dist',
    bundle: true,
    write: false,
    metafile: true,
    plugins: [inlineGoModules],
  });
  return Object.keys(metafile.inputs).flatMap(
    (file) => PACKAGE_FOLDER.exec(file.replace(/^\(disabled\):/, ''))?.[0] ?? [],
  );
}

/** The licences of the npm packages that esbuild bundles. package.json does not tell those from the build tools. */
export async function npmLicences(): Promise<Licences> {
  const folders = new Set((await Promise.all(Object.values(TARGETS).flat().map(packagesIn))).flat());
  const licences: Licences = new Map();
  for (const folder of [...folders].sort()) {
    const manifest = await readFile(join(CHECKOUT, folder, 'package.json'), 'utf8');
    const { name, version, license } = JSON.parse(manifest) as { name: string; version: string; license?: string };
    licences.set(`${name}@${version}${license ? ` (${license})` : ''}`, await licencesIn(join(CHECKOUT, folder)));
  }
  return licences;
}
