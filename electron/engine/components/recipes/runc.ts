import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CPU } from '../../../../shared/node/os/index.ts';
import { condaCreate, hasMicromamba } from '../install/conda.ts';
import { download } from '../install/download.ts';
import type { BuildContext } from '../install/job.ts';
import type { LayerEntry } from '../install/oci-archive.ts';
import { fromFirstSource } from '../install/sources.ts';
import { NODE_FOLDERS } from '../node-layout.ts';
import { RUNC_PACKAGES, RUNC_VERSION } from '../pins.ts';
import { withSearchPath } from './elf.ts';

const RELEASE = `https://github.com/opencontainers/runc/releases/download/v${RUNC_VERSION}`;
const SECCOMP = 'libseccomp.so.2';

/** runc as files for a host. It needs C for seccomp, so it cannot be built as the other Go programs are. */
export async function runcFiles(context: BuildContext): Promise<LayerEntry[]> {
  const fetching = { ...context, output: join(context.scratch, 'runc'), scratch: join(context.scratch, 'runc-work') };
  const program = join(fetching.output, 'bin/runc');
  const entries: LayerEntry[] = [];
  const add = (folder: string, name: string, contents: Buffer): void =>
    void entries.push({ type: 'file', path: join(folder, name).slice(1), mode: 0o755, contents });

  async function fromCondaForge(): Promise<void> {
    await condaCreate(fetching.output, RUNC_PACKAGES, fetching);
    // It needs a newer libseccomp than Debian 12 has. As built, root would also load libraries from a home folder.
    add(NODE_FOLDERS.bin, 'runc', withSearchPath(await readFile(program), NODE_FOLDERS.lib));
    add(NODE_FOLDERS.lib, SECCOMP, await readFile(join(fetching.output, 'lib', SECCOMP)));
  }
  async function fromUpstream(): Promise<void> {
    await mkdir(dirname(program), { recursive: true });
    await download({ url: `${RELEASE}/runc.${CPU.go}`, checksumUrl: `${RELEASE}/runc.sha256sum` }, program, fetching);
    add(NODE_FOLDERS.bin, 'runc', await readFile(program));
  }
  const remedy = 'Check the network connection, then try again.';
  await fromFirstSource(`runc ${RUNC_VERSION}`, [hasMicromamba() && fromCondaForge, fromUpstream], remedy, fetching);
  return entries;
}
