// Kubernetes' programs: those of the system, and those of any release for hosts.
import { mkdir, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { CPU, os, THIS_SYSTEM } from '../../../../shared/node/os/index.ts';
import { sha256OfFile } from '../hash.ts';
import { KUBERNETES_CONDA_BUILDS, KUBERNETES_VERSION, type Pin, pinOf, PINS } from '../pins.ts';
import { RELEASE_CONDA_BUILDS, type ReleaseName } from '../pins.ts';
import { condaCreate, hasMicromamba } from '../install/conda.ts';
import { download } from '../install/download.ts';
import type { BuildContext } from '../install/job.ts';
import { fromFirstSource, type Source } from '../install/sources.ts';
import { buildKubernetes } from './kubernetes-sources.ts';

type CondaBuild = (typeof KUBERNETES_CONDA_BUILDS)[string];

const CONDA_PACKAGES: Partial<Record<string, string>> = {
  kubeadm: 'kubernetes-node',
  kubelet: 'kubernetes-node',
  'kube-proxy': 'kubernetes-node',
  kubectl: 'kubernetes-client',
};

const programsOf = ({ files }: Pin): string[] => files.map((file) => basename(file));

export function fetchKubernetes(context: BuildContext): Promise<void> {
  return fromFirstSource(
    `Kubernetes ${KUBERNETES_VERSION}`,
    [
      hasMicromamba() && (() => fromCondaForge(PINS.kubernetes, KUBERNETES_CONDA_BUILDS[THIS_SYSTEM], context)),
      // Upstream publishes its servers for Linux alone.
      os.isLinux && (() => fromUpstream(PINS.kubernetes, context)),
    ],
    'Check the network connection, or install micromamba with `"${SHELL}" <(curl -L micro.mamba.pm/install.sh)`. Then run `npm run setup` again.',
    context,
  );
}

export function releaseRecipe(name: ReleaseName): (context: BuildContext) => Promise<void> {
  const pin = pinOf(name);
  const pinned = RELEASE_CONDA_BUILDS[pin.version]?.[THIS_SYSTEM];
  return (context) => {
    const upstream: Source = () => fromUpstream(pin, context);
    const conda: Source = pinned !== undefined && hasMicromamba() && (() => fromCondaForge(pin, pinned, context));
    return fromFirstSource(
      `Kubernetes ${pin.version}, either as a download or as source code`,
      [
        // micromamba already holds the kubeadm that goes with the `kubernetes` component.
        ...(pin.version === KUBERNETES_VERSION ? [conda, upstream] : [upstream, conda]),
        () => buildKubernetes(pin.version, programsOf(pin), context),
      ],
      `Check that ${pin.version} is listed at https://kubernetes.io/releases/. If it is, check the network connection, or bring it with \`slipway components import\`.`,
      context,
    );
  };
}

async function fromCondaForge(pin: Pin, pinned: CondaBuild, context: BuildContext): Promise<void> {
  const version = `=${pin.version.slice(1)}=${pinned?.build ?? '*'}`;
  const prefix = join(context.scratch, 'conda');
  const packages = new Set(programsOf(pin).map((name) => (CONDA_PACKAGES[name] ?? 'kubernetes-server') + version));
  await condaCreate(prefix, ['--no-deps', ...packages], context);

  await mkdir(join(context.output, 'bin'), { recursive: true });
  for (const name of programsOf(pin)) {
    const path = join(prefix, 'bin', name);
    if (pinned && (await sha256OfFile(path, context.signal)) !== pinned.sha256[name]) {
      throw new SlipwayError('checksum-mismatch', `conda-forge's ${name} does not have its pinned SHA-256.`, {
        remedy: 'Run `micromamba clean --all --force-pkgs-dirs`, then try again.',
      });
    }
    await rename(path, join(context.output, 'bin', name));
  }
}

async function fromUpstream(pin: Pin, context: BuildContext): Promise<void> {
  await mkdir(join(context.output, 'bin'), { recursive: true });
  for (const name of programsOf(pin)) {
    const url = `https://dl.k8s.io/release/${pin.version}/bin/linux/${CPU.go}/${name}`;
    await download({ url, checksumUrl: `${url}.sha256` }, join(context.output, 'bin', name), context);
  }
}
