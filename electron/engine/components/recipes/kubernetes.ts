import { mkdir, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { CPU, os, THIS_SYSTEM } from '../../../../shared/node/os/index.ts';
import { sha256OfFile } from '../hash.ts';
import { KUBERNETES_CONDA_BUILDS, KUBERNETES_VERSION, PINS } from '../pins.ts';
import { condaCreate, hasMicromamba } from '../install/conda.ts';
import { download } from '../install/download.ts';
import type { BuildContext } from '../install/job.ts';
import { fromFirstSource } from '../install/sources.ts';

const PROGRAMS = PINS.kubernetes.files.map((file) => basename(file));

export function fetchKubernetes(context: BuildContext): Promise<void> {
  return fromFirstSource(
    `Kubernetes ${KUBERNETES_VERSION}`,
    [
      hasMicromamba() && (() => fromCondaForge(context)),
      // Upstream publishes its servers for Linux alone.
      os.isLinux && (() => fromUpstream(context)),
    ],
    'Check the network connection, or install micromamba with `"${SHELL}" <(curl -L micro.mamba.pm/install.sh)`. Then run `npm run setup` again.',
    context,
  );
}

async function fromCondaForge(context: BuildContext): Promise<void> {
  const pinned = KUBERNETES_CONDA_BUILDS[THIS_SYSTEM];
  const version = `=${KUBERNETES_VERSION.slice(1)}=${pinned?.build ?? '*'}`;
  const prefix = join(context.scratch, 'conda');
  const packages = ['kubernetes-server', 'kubernetes-node', 'kubernetes-client'];
  await condaCreate(prefix, ['--no-deps', ...packages.map((name) => name + version)], context);

  await mkdir(join(context.output, 'bin'), { recursive: true });
  for (const name of PROGRAMS) {
    const path = join(prefix, 'bin', name);
    if (pinned && (await sha256OfFile(path, context.signal)) !== pinned.sha256[name]) {
      throw new SlipwayError('checksum-mismatch', `conda-forge's ${name} does not have its pinned SHA-256.`, {
        remedy: 'Run `micromamba clean --all --force-pkgs-dirs`, then `npm run setup` again.',
      });
    }
    await rename(path, join(context.output, 'bin', name));
  }
}

async function fromUpstream(context: BuildContext): Promise<void> {
  await mkdir(join(context.output, 'bin'), { recursive: true });
  for (const name of PROGRAMS) {
    const url = `https://dl.k8s.io/release/${KUBERNETES_VERSION}/bin/linux/${CPU.go}/${name}`;
    await download({ url, checksumUrl: `${url}.sha256` }, join(context.output, 'bin', name), context);
  }
}
