import type { AssembledImage } from '../../../electron/engine/components/install/oci-archive.ts';
import { agentImages, ownBuild } from '../../../electron/engine/models/images/agent-images.ts';
import { loadImages } from '../../../electron/engine/clusters/load-images.ts';
import { LOCAL_REPOSITORY } from '../../../shared/common/models/agent-image.ts';
import type { TestHome } from '../home.ts';

export const BROKEN_AGENT_SAYS = 'this agent is broken on purpose';

const { signal } = new AbortController();

/** Unlike `cluster load`, it sends only missing layers and waits for its turn. Resolves to the notes of the load. */
export async function loadIntoDemo(home: TestHome, images: AssembledImage[]) {
  const notes: string[] = [];
  const before = process.env;
  process.env = { ...before, SLIPWAY_HOME: home.path };
  try {
    await loadImages('demo', images, { signal, waitingFor() {}, note: (text) => notes.push(text) });
    return notes;
  } finally {
    process.env = before;
  }
}

/** Loads this checkout's agent as `version`, with the base image. A broken one exits as soon as it starts. */
export async function loadAgentVersion(home: TestHome, version: string, { broken = false } = {}) {
  const bundle = broken
    ? Buffer.from(`console.error('${BROKEN_AGENT_SAYS}'); process.exit(1);`)
    : (await ownBuild()).bundle;
  const { agent, base } = await agentImages(LOCAL_REPOSITORY, { version, bundle }, signal);
  return loadIntoDemo(home, [base, agent]);
}
