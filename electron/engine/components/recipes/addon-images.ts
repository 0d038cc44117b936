import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SYSTEM_PATH } from '../../../../shared/node/process/programs.ts';
import { GO_MODULES, type GoModule } from '../go-modules.ts';
import { openGoWorkspace } from '../install/go.ts';
import type { BuildContext } from '../install/job.ts';
import { type ImageBlob, type LayerEntry, writeImages } from '../install/oci-archive.ts';
import { networkToolsLayer } from '../node-images.ts';
import { ADDON_ARCHIVE, type AddonComponent, addonImageName } from '../pins.ts';
import { busyboxLayer } from './images.ts';

interface Source {
  module: GoModule;
  main: string;
  /** The layer with the other programs that its pods run. */
  base?: (signal: AbortSignal) => Promise<LayerEntry[] | ImageBlob>;
}

const SOURCES: Record<AddonComponent, Source> = {
  flannel: { module: GO_MODULES.flannel, main: '.', base: networkToolsLayer },
  'metrics-server': { module: GO_MODULES.metricsServer, main: '.' },
  'local-path': { module: GO_MODULES.localPath, main: 'tool', base: busyboxLayer },
};

export async function buildAddonImage(name: AddonComponent, context: BuildContext): Promise<void> {
  const { module, main, base } = SOURCES[name];
  const below = base ? [await base(context.signal)] : [];
  const program = join(context.scratch, 'program');
  await (await openGoWorkspace(module, context)).build(main, program);
  context.report({ activity: 'packing the image' });
  const top: LayerEntry[] = [{ type: 'file', path: name, mode: 0o755, contents: await readFile(program) }];
  const config = { Entrypoint: [`/${name}`], Env: [`PATH=${SYSTEM_PATH}`] };
  await mkdir(context.output);
  await writeImages(join(context.output, ADDON_ARCHIVE), [
    { name: addonImageName(name), layers: [...below, top], config },
  ]);
}
