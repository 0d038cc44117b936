// The licences of what a package holds. Electron brings its own and Chromium's.
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GO_MODULES } from '../../../electron/engine/components/go-modules.ts';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { KUBERNETES_VERSION, type PinnedName, PINS } from '../../../electron/engine/components/pins.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { CHECKOUT } from '../../bootstrap/checkout.js';
import { busyboxLicences } from './busybox.ts';
import { CONDA_SOURCES, condaLicences } from './conda.ts';
import { goLicences, kubernetesModuleLicences } from './go.ts';
import { npmLicences } from './npm.ts';
import { cachedSections, sections } from './text.ts';

/** These are the only licences that set-up does not fetch. Packaging must work offline, so a link can stand in. */
async function kubernetesModules(signal: AbortSignal): Promise<string> {
  try {
    return await cachedSections('kubernetes-modules', KUBERNETES_VERSION, kubernetesModuleLicences, signal);
  } catch (error) {
    if (!(error instanceof SlipwayError && error.code === 'tool-failed')) throw error;
    const address = `https://github.com/kubernetes/kubernetes/tree/${KUBERNETES_VERSION}/LICENSES`;
    console.error(
      `Go could not fetch the licences of Kubernetes' libraries: ${error.logTail?.at(-1) ?? error.message}\n` +
        'This package gives only their address. Before you publish it, make it again with a network.',
    );
    return `The licences of Kubernetes' libraries are at ${address}\n`;
  }
}

export async function writeLicences(names: readonly PinnedName[], into: string, signal: AbortSignal): Promise<void> {
  const write = (name: string, text: string): Promise<void> => writeFile(join(into, `${name}.txt`), text);
  await mkdir(into, { recursive: true });
  await copyFile(join(CHECKOUT, 'LICENSE'), join(into, 'slipway.txt'));
  await copyFile(join(CHECKOUT, 'assets/package/licences.txt'), join(into, 'README.txt'));
  await write('npm-packages', sections(await npmLicences()));
  if (names.includes('images')) await write('busybox', sections(await busyboxLicences()));
  if (names.includes('node-tools'))
    await copyFile(await componentFile('node-tools', 'NOTICE', signal), join(into, 'debian.txt'));
  await write('go-kubernetes', await kubernetesModules(signal));

  for (const name of names) {
    const packages = CONDA_SOURCES[name];
    if (!packages) continue;
    const gather = condaLicences.bind(undefined, packages);
    await write(`conda-${name}`, await cachedSections(name, sha256(JSON.stringify(PINS[name])), gather, signal));
  }
  for (const module of Object.values(GO_MODULES)) {
    if (!names.some((name) => PINS[name].source.startsWith(module.digest))) continue;
    const gather = goLicences.bind(undefined, module);
    await write(`go-${module.name}`, await cachedSections(module.name, module.digest, gather, signal));
  }
}
