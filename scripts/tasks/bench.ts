import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GO_MODULES } from '../../electron/engine/components/go-modules.ts';
import { openGoWorkspace } from '../../electron/engine/components/install/go.ts';
import { CHECKOUT, LINKS, NODE } from '../bootstrap/checkout.js';
import { foreground } from '../bootstrap/foreground.js';
import { buildTargets } from '../build/build.ts';
import { setUp } from '../setup/index.ts';
import { interruptibly } from '../setup/interruption.ts';
import { hostComponents, KUBERNETES } from '../testing/host-components.ts';
import { isolationPrefix } from '../testing/isolation.ts';

/** In Cluster API's module, so that it is the envtest of the same controller-runtime. */
async function buildEnvtestBaseline(signal: AbortSignal): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), 'slipway-bench-'));
  try {
    const context = { scratch, output: LINKS, signal, report: (): void => undefined };
    const workspace = await openGoWorkspace(GO_MODULES.clusterApi, context);
    await cp(join(CHECKOUT, 'test/bench/baselines/envtest.go'), join(workspace.folder, 'main.go'));
    await workspace.build('.', join(LINKS, 'envtest-baseline'));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export async function run(args: string[]): Promise<number> {
  const runs = (name: string): boolean => args.length === 0 || args.includes(name);
  await setUp({
    required: ['nodes'],
    optional: runs('hosts') ? ['tests'] : [],
    fixtures: true,
    more: runs('hosts') ? hostComponents(KUBERNETES.usual) : [],
  });
  await buildTargets(['cli', 'local', 'ssh', 'agent', 'window']);
  if (runs('system')) await interruptibly(buildEnvtestBaseline);
  const [program = '', ...rest] = [...isolationPrefix(), NODE, 'test/bench/main.ts', ...args];
  return foreground(program, rest);
}
