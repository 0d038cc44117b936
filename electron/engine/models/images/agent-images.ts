// Puts the agent and base images together from set-up's layers and the agent's bundle. Nothing large is read until it is sent.
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import {
  AGENT_FOLDER,
  AGENT_VERSION,
  agentImage,
  BASE_PYTHON,
  baseImage,
  IMAGE_BINS,
  type Python,
} from '../../../../shared/common/models/agent-image.ts';
import { componentFile, componentFolder, type ComponentName, unpackIfPacked } from '../../components/index.ts';
import {
  assembleImage,
  LAYER_TYPE,
  layerOf,
  withFolders,
  type AssembledImage,
  type ImageBlob,
} from '../../components/install/oci-archive.ts';
import { PYTHON_COMPONENTS } from '../../components/pins.ts';
import { recordedHash } from '../../components/receipt.ts';
import { os } from '../../../../shared/node/os/index.ts';
import { SYSTEM_PATH } from '../../../../shared/node/process/programs.ts';
import { unlessMissing } from '../../../../shared/node/storage/files.ts';
import { bundlePath } from '../../paths/installation.ts';

const BINS = IMAGE_BINS.slice(1);
const CONFIG = { Cmd: ['sh'], Env: [`PATH=${SYSTEM_PATH}`, 'LANG=C.UTF-8'] };

export interface AgentImages {
  agent: AssembledImage;
  /** The base image that a charm with no base runs on. */
  base: AssembledImage;
}

/** What the agent image holds besides its runtime. */
export interface AgentBuild {
  version: string;
  bundle: Buffer;
}

export async function ownBuild(): Promise<AgentBuild> {
  const path = bundlePath('agent.mjs');
  const bundle = await unlessMissing(readFile(path));
  if (bundle) return { version: AGENT_VERSION, bundle };
  throw new SlipwayError('agent-missing', `${path} is missing.`, { remedy: 'Run `npm run build`.' });
}

export async function agentImages(repository: string, build: AgentBuild, signal: AbortSignal): Promise<AgentImages> {
  const base = await assembleBase(repository, BASE_PYTHON, signal);
  const [system, node, pebble, jujud] = await Promise.all([
    storedLayer('agent-runtime', 'system.tar', signal),
    storedLayer('agent-runtime', 'node.tar', signal),
    pebbleLayer(signal),
    contentsOf('jujud', 'bin/jujud', signal),
  ]);
  const ours = withFolders([
    { type: 'file', path: `${BINS}/jujud`, mode: 0o755, contents: jujud },
    { type: 'file', path: `${BINS}/${AGENT_FOLDER}/agent.mjs`, contents: build.bundle },
    { type: 'file', path: `${BINS}/${AGENT_FOLDER}/version`, contents: `${build.version}\n` },
  ]);
  const layers = [system, node, pebble, layerOf(ours)];
  return { agent: assembleImage(agentImage(repository, build.version), layers, CONFIG), base };
}

export async function assembleBase(repository: string, python: Python, signal: AbortSignal): Promise<AssembledImage> {
  if (!os.isLinux) {
    throw new SlipwayError('linux-only', 'The agent images can be made only on Linux.', {
      remedy: 'Push them once from Linux. Then name the same repository here, with --no-push.',
    });
  }
  const layers = await Promise.all([
    storedLayer('agent-runtime', 'system.tar', signal),
    storedLayer(PYTHON_COMPONENTS[python], 'python.tar', signal),
  ]);
  return assembleImage(baseImage(repository, python), layers, CONFIG);
}

async function pebbleLayer(signal: AbortSignal): Promise<ImageBlob> {
  const read = (file: string): Promise<Buffer> => contentsOf('pebble', file, signal);
  return layerOf(
    withFolders([
      { type: 'file', path: `${BINS}/pebble`, mode: 0o755, contents: await read('bin/pebble') },
      { type: 'file', path: 'usr/share/doc/pebble/COPYING', contents: await read('COPYING') },
      { type: 'file', path: 'usr/share/doc/pebble/NOTICE', contents: await read('NOTICE') },
    ]),
  );
}

async function contentsOf(component: ComponentName, file: string, signal: AbortSignal): Promise<Buffer> {
  return readFile(await componentFile(component, file, signal), { signal });
}

async function storedLayer(component: ComponentName, file: string, signal: AbortSignal): Promise<ImageBlob> {
  await unpackIfPacked(component, signal);
  const folder = componentFolder(component);
  const [hash, stats] = await Promise.all([recordedHash(folder, file), unlessMissing(stat(join(folder, file)))]);
  // If either is missing, `componentFile` throws an error that says what is wrong.
  if (!hash || !stats) await componentFile(component, file, signal);
  const read = (): Promise<Buffer> => contentsOf(component, file, signal);
  return { mediaType: LAYER_TYPE, digest: `sha256:${hash}`, size: stats?.size ?? 0, read };
}
