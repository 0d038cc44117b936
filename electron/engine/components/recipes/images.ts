import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { SYSTEM_PATH } from '../../../../shared/node/process/programs.ts';
import { GO_MODULES } from '../go-modules.ts';
import { IMAGES } from '../pins.ts';
import { findStaticBusybox } from './busybox.ts';
import { runCommand } from '../install/command.ts';
import { openGoWorkspace } from '../install/go.ts';
import type { BuildContext } from '../install/job.ts';
import { writeOciArchive, type Image, type LayerEntry } from '../install/oci-archive.ts';

const BUSYBOX_REMEDY =
  'Install a static busybox (`sudo apt-get install busybox-static`), then run `npm run setup` again.';
const PATH = `PATH=${SYSTEM_PATH}`;

export async function buildImages(context: BuildContext): Promise<void> {
  await mkdir(context.output);
  await writeOciArchive(join(context.output, 'toolbox.tar'), await toolboxImages(context.signal));
  await writeOciArchive(join(context.output, 'coredns.tar'), [await corednsImage(context)]);
}

export async function toolboxImages(signal: AbortSignal): Promise<Image[]> {
  const layers = [await busyboxLayer(signal)];
  return [
    { name: IMAGES.toolbox, layers, config: { Cmd: ['sh'], Env: [PATH] } },
    { name: IMAGES.pause, layers, config: { Entrypoint: ['sleep', 'inf'], Env: [PATH] } },
  ];
}

export async function busyboxLayer(signal: AbortSignal): Promise<LayerEntry[]> {
  const busybox = findStaticBusybox();
  if (!busybox) {
    throw new SlipwayError('busybox-missing', 'The toolbox image is made from a static busybox, and there is none.', {
      remedy: BUSYBOX_REMEDY,
    });
  }
  const listing = await runCommand(busybox, ['--list'], { signal, remedy: BUSYBOX_REMEDY });
  const applets = listing.split('\n').filter((name) => name && name !== 'busybox');
  return [
    { type: 'folder', path: 'bin' },
    { type: 'file', path: 'bin/busybox', mode: 0o755, contents: await readFile(busybox) },
    ...applets.sort().map((name): LayerEntry => ({ type: 'link', path: `bin/${name}`, target: 'busybox' })),
    { type: 'folder', path: 'etc' },
    {
      type: 'file',
      path: 'etc/passwd',
      contents: 'root:x:0:0:root:/root:/bin/sh\nnobody:x:65534:65534:nobody:/:/bin/false\n',
    },
    { type: 'file', path: 'etc/group', contents: 'root:x:0:\nnogroup:x:65534:\n' },
    // Without this file, an older glibc asks DNS before /etc/hosts.
    { type: 'file', path: 'etc/nsswitch.conf', contents: 'passwd: files\ngroup: files\nhosts: files dns\n' },
    { type: 'folder', path: 'root', mode: 0o700 },
    { type: 'folder', path: 'tmp', mode: 0o1777 },
    // For scripts that start with #!/usr/bin/env.
    { type: 'folder', path: 'usr' },
    { type: 'folder', path: 'usr/bin' },
    { type: 'link', path: 'usr/bin/env', target: '../../bin/busybox' },
  ];
}

async function corednsImage(context: BuildContext): Promise<Image> {
  const program = join(context.scratch, 'coredns-program');
  const workspace = await openGoWorkspace(GO_MODULES.coredns, context);
  await workspace.build('.', program);
  const layer: LayerEntry[] = [{ type: 'file', path: 'coredns', mode: 0o755, contents: await readFile(program) }];
  return { name: IMAGES.coredns, layers: [layer], config: { Entrypoint: ['/coredns'] } };
}
