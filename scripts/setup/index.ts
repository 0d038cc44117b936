import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ComponentName } from '../../electron/engine/components/index.ts';
import { sweepStaging } from '../../electron/engine/components/install/staging.ts';
import { os } from '../../shared/node/os/index.ts';
import { ELECTRON, LINKS, NODE } from '../bootstrap/checkout.js';
import { setUpComponents } from './components.ts';
import { pinnedElectron, provideElectron } from './electron.ts';
import { setUpExampleCharms } from './example-charms.ts';
import { interruptibly } from './interruption.ts';
import { linkProgram } from './link.ts';
import { MOTO } from './moto.ts';
import { setUpNode } from './node.ts';
import { withProgress } from '../../electron/cli/progress.ts';
import { BOTOCORE, OPENSTACKSDK, setUpPythonTool } from './python-tools.ts';
import { missingForNodes, missingForTests, missingForWindow, type Purpose, type Requirement } from './requirements.ts';
import { setUpSystemPackages } from './system-packages.ts';
import { setUpTestRegistry } from './test-registry.ts';

/** Tells scripts/slipway that set-up has run to its end. */
const DONE_MARK = join(LINKS, 'set-up');

export interface Needs {
  /** Set-up fails without these. */
  required: readonly Purpose[];
  /** Set-up gets these if it can, and otherwise warns. What a node needs is always among them. */
  optional?: readonly Purpose[];
  /** Also fetch what tests cannot, having no network: the example charms' libraries and a registry. */
  fixtures?: boolean;
  /** Components that set-up otherwise leaves for later. */
  more?: readonly ComponentName[];
}

/** Does whatever is not done yet, and prints nothing when everything is. */
export async function setUp({ required, optional = [], fixtures, more = [] }: Needs): Promise<void> {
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
      await setUpExampleCharms(signal);
      await setUpTestRegistry(signal);
      for (const tool of [MOTO, BOTOCORE, OPENSTACKSDK]) await setUpPythonTool(tool, signal);
    }
  });
  if (!existsSync(DONE_MARK)) writeFileSync(DONE_MARK, '');
}
