import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installWithProgress } from '../../electron/cli/install-components.ts';
import { COMPONENT_NAMES, type ComponentName, inspectComponents } from '../../electron/engine/components/index.ts';
import { hasMicromamba } from '../../electron/engine/components/install/conda.ts';
import { sweepStaging } from '../../electron/engine/components/install/staging.ts';
import { PYTHON_COMPONENTS } from '../../electron/engine/components/pins.ts';
import { findStaticBusybox } from '../../electron/engine/components/recipes/busybox.ts';
import { toFailure } from '../../shared/common/errors.ts';
import { isRoot, os } from '../../shared/node/os/index.ts';
import { ELECTRON, LINKS, NODE } from '../bootstrap/checkout.js';
import { pinnedElectron, provideElectron } from './electron.ts';
import { interruptibly } from './interruption.ts';
import { linkProgram } from './link.ts';
import { setUpMachineRoot } from './machine-root.ts';
import { setUpNode } from './node.ts';
import { withProgress } from '../../electron/cli/progress.ts';
import { BOTOCORE, GOOGLE_AUTH, MOTO, OPENSTACKSDK, type PythonTool, setUpPythonTool } from './python-tools.ts';
import { missingForNodes, missingForTests, missingForWindow, type Purpose, type Requirement } from './requirements.ts';
import { setUpSystemPackages } from './system-packages.ts';
import { setUpTestRegistry } from './test-registry.ts';

/** Tells scripts/slipway that set-up has run to its end. */
const DONE_MARK = join(LINKS, 'set-up');

export interface Needs {
  /** Set-up fails without these. */
  required: readonly Purpose[];
  /** Set-up installs for these if it can, and otherwise warns. `nodes` is always implied. */
  optional?: readonly Purpose[];
  /** Also fetch what tests cannot, having no network: the example charms' libraries, a registry and Debian. */
  fixtures?: boolean;
  /** Components that set-up otherwise leaves for later. */
  more?: readonly ComponentName[];
  /** Fixtures that only some suites need. */
  tools?: readonly PythonTool[];
}

/** Does whatever is not done yet, and prints nothing when everything is. */
export async function setUp({ required, optional = [], fixtures, more = [], tools = [] }: Needs): Promise<void> {
  const wants = (purpose: Purpose): boolean => required.includes(purpose) || optional.includes(purpose);
  const findMissing = (): Requirement[] => [
    ...missingForNodes(),
    ...(wants('window') ? missingForWindow(ELECTRON) : []),
    ...(wants('tests') ? missingForTests() : []),
  ];

  await interruptibly(async (signal) => {
    await sweepStaging();
    await setUpNode(NODE, signal);
    if (wants('window')) {
      linkProgram(ELECTRON, await withProgress('Electron', signal, (job) => provideElectron(pinnedElectron(), job)));
    }
    // Before the long builds, so that a user who must act hears of it at once.
    if (os.isLinux) await setUpSystemPackages(findMissing, required);
    await setUpComponents(more, signal);
    if (fixtures && os.isLinux) {
      await setUpFixtures(tools, signal);
    }
  });
  if (!existsSync(DONE_MARK)) writeFileSync(DONE_MARK, '');
}

const MADE_WITH_BUSYBOX = ['images', 'agent-runtime'];
const MADE_WITH_CONDA: readonly ComponentName[] = Object.values(PYTHON_COMPONENTS);

async function setUpComponents(more: readonly ComponentName[], signal: AbortSignal): Promise<void> {
  // Without busybox there are no images, which the check of system packages has already warned of.
  const possible = [...new Set([...COMPONENT_NAMES, ...more])].filter(
    (name) => !MADE_WITH_BUSYBOX.includes(name) || findStaticBusybox(),
  );
  let wanted = (await inspectComponents(possible)).filter(({ state }) => state !== 'ready');
  if (wanted.some(({ name }) => MADE_WITH_CONDA.includes(name)) && !hasMicromamba()) {
    console.error('Models need the agent images, which need micromamba. Install it, then run `npm run setup`.');
    wanted = wanted.filter(({ name }) => !MADE_WITH_CONDA.includes(name));
  }
  await installWithProgress(wanted, signal);
}

/** A failure is only a warning: the tests that need the fixture fail later, and deploying an example tries again. */
async function setUpFixtures(tools: readonly PythonTool[], signal: AbortSignal): Promise<void> {
  const warn =
    (consequence: string) =>
    (error: unknown): void => {
      signal.throwIfAborted();
      const { message, remedy } = toFailure(error);
      console.error(`${consequence}. ${message}\n${remedy}`);
    };
  const { exampleLibraries } = await import('../../electron/engine/models/charms/examples.ts');
  await exampleLibraries(signal).catch(warn('The example charms are not ready'));
  await setUpTestRegistry(signal).catch(warn('Pushing images cannot be tested without a registry'));
  if (isRoot()) await setUpMachineRoot(signal).catch(warn('Test machines cannot boot without Debian'));
  for (const tool of [MOTO, BOTOCORE, OPENSTACKSDK, GOOGLE_AUTH, ...tools])
    await setUpPythonTool(tool, signal).catch(warn(`${tool.tests} cannot be tested without ${tool.name}`));
}
