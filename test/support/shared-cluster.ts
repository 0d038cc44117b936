// One `local` cluster, `demo`, for all the files that keep to namespaces of their own.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pollUntil } from '../../shared/node/async/wait.ts';
import { TestHome } from './home.ts';

/** Names a SLIPWAY_HOME. Set it yourself to run against a `demo` that you keep between runs. */
const VARIABLE = 'SLIPWAY_TEST_CLUSTER';

/** Vitest's global set-up. The cluster itself is made when a file first asks for it. */
export function setup() {
  if (process.env[VARIABLE]) return;
  const owner = new TestHome();
  process.env[VARIABLE] = owner.path;
  return () => {
    delete process.env[VARIABLE];
    return owner[Symbol.asyncDispose]();
  };
}

/** One test file's way to the shared cluster. */
export class SharedHome extends TestHome {
  /** Deleted with this home, so that their pods do not slow the next file down. */
  readonly namespaces: string[] = [];

  constructor() {
    if (!process.env[VARIABLE]) throw new Error(`${VARIABLE} is not set: this suite has no shared cluster.`);
    super(process.env[VARIABLE]);
  }

  override async [Symbol.asyncDispose]() {
    if (this.namespaces.length > 0)
      await this.kubectl('demo').attempt('delete', 'namespace', ...this.namespaces, '--wait=false');
    await super[Symbol.asyncDispose]();
  }
}

function isFirstToAsk(home: TestHome) {
  mkdirSync(home.path, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(join(home.path, 'asked-for'), '', { flag: 'wx' });
    return true;
  } catch {
    return false;
  }
}

export async function provideSharedCluster(home: TestHome) {
  if (!existsSync(home.inCluster('demo')) && isFirstToAsk(home)) await home.ok('cluster', 'create', 'demo');
  const isRunning = async () => {
    const [{ state = 'creating' } = {}] = (await home.ok('cluster', 'list')).clusters;
    if (state !== 'creating' && state !== 'running') throw new Error(`The shared cluster is ${state}.`);
    return state === 'running' || undefined;
  };
  await pollUntil(isRunning, AbortSignal.timeout(300_000), 2000);
}
