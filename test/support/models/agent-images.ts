import { rmSync } from 'node:fs';
import { writeAssembled } from '../../../electron/engine/components/install/oci-archive.ts';
import { agentImages, ownBuild } from '../../../electron/engine/models/images/agent-images.ts';
import { AGENT_VERSION, LOCAL_REPOSITORY } from '../../../shared/common/models/agent-image.ts';
import type { TestHome } from '../home.ts';

export const BROKEN_AGENT_SAYS = 'this agent is broken on purpose';

/** Loads this checkout's agent as `version`, with the base image. A broken one exits as soon as it starts. */
export async function loadAgentVersion(
  home: TestHome,
  cluster: string,
  version = AGENT_VERSION,
  { broken = false } = {},
) {
  const bundle = broken
    ? Buffer.from(`console.error('${BROKEN_AGENT_SAYS}'); process.exit(1);`)
    : (await ownBuild()).bundle;
  const { agent, base } = await agentImages(LOCAL_REPOSITORY, { version, bundle }, new AbortController().signal);
  const archive = home.file(`agent-${version}.tar`);
  await writeAssembled(archive, [base, agent]);
  await home.ok('cluster', 'load', cluster, archive);
  rmSync(archive);
}
