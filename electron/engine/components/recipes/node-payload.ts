// Packs the images of one version under the names that its kubeadm asks for, and lays out the hosts' tools.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { SYSTEM_PATH } from '../../../../shared/node/process/programs.ts';
import { sha256, sha256OfFile } from '../hash.ts';
import { componentFile } from '../index.ts';
import { runCommand } from '../install/command.ts';
import type { BuildContext } from '../install/job.ts';
import { compressedLayer, type Image, type ImageBlob, type LayerEntry, writeImages } from '../install/oci-archive.ts';
import { filesInTar } from '../install/read-tar.ts';
import { networkToolsLayer } from '../node-images.ts';
import { KEEPALIVED_IMAGE } from '../node-layout.ts';
import { type Made, MADE_FILE, type PayloadFile, type PayloadImages } from '../node-made.ts';
import { holderOf } from '../pins.ts';
import { writeReceipt } from '../receipt.ts';

const SERVERS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];
const REMEDY = 'Choose another release of Kubernetes, and report this one.';
/** A pod's first process must reap orphans, which the shell's `wait` does and `sleep` alone would not. */
const PAUSE_SCRIPT = 'trap exit INT TERM; while :; do sleep inf & wait; done';
const PAUSE: Image['config'] = { Entrypoint: ['sh', '-c', PAUSE_SCRIPT], User: '65535:65535' };

/** An image, less the network tools that it stands on. */
interface Top {
  name: string;
  layers: (LayerEntry[] | ImageBlob)[];
  config: Image['config'];
}

export async function makePayload(version: string, context: BuildContext): Promise<void> {
  const { output, signal } = context;
  context.report({ activity: `packing the images of ${version}` });
  await mkdir(output);
  const nameOf = await imageNames(version, signal);
  const base = await networkToolsLayer(signal);

  async function write(archive: string, tops: Top[]): Promise<PayloadImages> {
    const images = tops.map(({ name, layers, config }) => ({
      name,
      layers: [base, ...layers],
      config: { Env: [`PATH=${SYSTEM_PATH}`], ...config },
    }));
    await writeImages(join(output, archive), images);
    return { names: tops.map(({ name }) => name), archive, sha256: await sha256OfFile(join(output, archive), signal) };
  }
  async function program(name: string): Promise<Top> {
    const file = `bin/${name}`;
    const contents = await readFile(
      await componentFile(name === 'etcd' ? name : holderOf(version, file), file, signal),
    );
    const layer: LayerEntry[] = [{ type: 'file', path: `usr/local/${file}`, mode: 0o755, contents }];
    return { name: nameOf(name), layers: [layer], config: { Cmd: [name] } };
  }

  const keepalived = await compressedLayer(await readFile(await componentFile('node-tools', 'keepalived.tar', signal)));
  const made: Made = {
    files: await hostTools(context),
    images: {
      everyNode: await write('every-node.tar', [
        { name: nameOf('pause'), layers: [], config: PAUSE },
        { name: nameOf('coredns'), layers: [await corednsLayer(signal)], config: { Entrypoint: ['/coredns'] } },
        await program('kube-proxy'),
      ]),
      controlPlane: await write('control-plane.tar', await Promise.all([...SERVERS, 'etcd'].map(program))),
      keepalived: await write('keepalived.tar', [
        { name: KEEPALIVED_IMAGE, layers: [keepalived], config: { Entrypoint: ['keepalived'] } },
      ]),
    },
    pauseImage: nameOf('pause'),
  };
  await writeFile(join(output, MADE_FILE), JSON.stringify(made));
  await writeReceipt(output, [MADE_FILE], signal);
}

/** The tags of etcd, CoreDNS and pause change from one patch release to the next, so only kubeadm can tell them. */
async function imageNames(version: string, signal: AbortSignal): Promise<(program: string) => string> {
  const kubeadm = await componentFile(holderOf(version, 'bin/kubeadm'), 'bin/kubeadm', signal);
  // Without the version, kubeadm would ask the internet for the newest.
  const args = ['config', 'images', 'list', '--kubernetes-version', version];
  const names = (await runCommand(kubeadm, args, { signal, remedy: REMEDY })).split('\n');
  return (program) => {
    const name = names.find((one) => one.includes(`/${program}:`));
    if (name) return name;
    throw new SlipwayError('tool-failed', `kubeadm ${version} names no image of ${program}.`, { remedy: REMEDY });
  };
}

/** The one layer of the image that local clusters use. */
async function corednsLayer(signal: AbortSignal): Promise<ImageBlob> {
  const parts = (await filesInTar(await componentFile('images', 'coredns.tar', signal))).values();
  const largest = [...parts].reduce((best, one) => (one.contents.length > best.contents.length ? one : best));
  return compressedLayer(largest.contents);
}

async function hostTools({ output, signal }: BuildContext): Promise<PayloadFile[]> {
  await mkdir(join(output, 'files'));
  const files: PayloadFile[] = [];
  for (const [path, { mode, contents }] of await filesInTar(await componentFile('node-tools', 'host.tar', signal))) {
    const hash = sha256(contents);
    await writeFile(join(output, 'files', hash), contents, { mode });
    files.push({ path: `/${path}`, source: `files/${hash}`, sha256: hash, mode });
  }
  return files;
}
