// Puts the two images together from set-up's layers and the agent's bundle. Nothing large is read until it is sent.
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SlipwayError } from '../../../shared/errors.ts';
import { AGENT_FOLDER, AGENT_VERSION, agentImage, baseImage, IMAGE_BINS } from '../../../shared/models/agent-image.ts';
import { componentFile, componentFolder } from '../../components/index.ts';
import {
  assembleImage,
  LAYER_TYPE,
  layerOf,
  withFolders,
  type AssembledImage,
  type ImageBlob,
} from '../../components/install/oci-archive.ts';
import { recordedHash } from '../../components/receipt.ts';
import { SYSTEM_PATH } from '../../process/tools.ts';
import { unlessMissing } from '../../storage/files.ts';

export interface AgentImages {
  agent: AssembledImage;
  base: AssembledImage;
}

/** What the agent image holds besides its runtime. */
export interface AgentBuild {
  version: string;
  bundle: Buffer;
}

export async function ownBuild(): Promise<AgentBuild> {
  const here = import.meta.dirname;
  // Tests import this file from the sources.
  const path = join(basename(here) === 'images' ? join(here, '../../../dist') : here, 'agent.mjs');
  const bundle = await unlessMissing(readFile(path));
  if (bundle) return { version: AGENT_VERSION, bundle };
  throw new SlipwayError('agent-missing', `${path} is missing.`, { remedy: 'Run `npm run build`.' });
}

export async function agentImages(repository: string, build: AgentBuild, signal: AbortSignal): Promise<AgentImages> {
  if (process.platform !== 'linux') {
    throw new SlipwayError('linux-only', 'The agent images can be made only on Linux.', {
      remedy: 'Push them once from Linux. Then name the same repository here, with --no-push.',
    });
  }
  const [system, python, node, jujud] = await Promise.all([
    runtimeLayer('system.tar', signal),
    runtimeLayer('python.tar', signal),
    runtimeLayer('node.tar', signal),
    componentFile('jujud', 'bin/jujud', signal).then((path) => readFile(path)),
  ]);
  const bins = IMAGE_BINS.slice(1);
  const ours = withFolders([
    { type: 'file', path: `${bins}/jujud`, mode: 0o755, contents: jujud },
    { type: 'file', path: `${bins}/${AGENT_FOLDER}/agent.mjs`, contents: build.bundle },
    { type: 'file', path: `${bins}/${AGENT_FOLDER}/version`, contents: `${build.version}\n` },
  ]);
  const config = { Cmd: ['sh'], Env: [`PATH=${SYSTEM_PATH}`, 'LANG=C.UTF-8'] };
  return {
    agent: assembleImage(agentImage(repository, build.version), [system, node, layerOf(ours)], config),
    base: assembleImage(baseImage(repository), [system, python], config),
  };
}

async function runtimeLayer(file: string, signal: AbortSignal): Promise<ImageBlob> {
  const folder = componentFolder('agent-runtime');
  const verified = (): Promise<string> => componentFile('agent-runtime', file, signal);
  const [hash, stats] = await Promise.all([recordedHash(folder, file), unlessMissing(stat(join(folder, file)))]);
  // Without either, the check fails and says what is wrong.
  if (!hash || !stats) await verified();
  const read = async (): Promise<Buffer> => readFile(await verified(), { signal });
  return { mediaType: LAYER_TYPE, digest: `sha256:${hash}`, size: stats?.size ?? 0, read };
}
