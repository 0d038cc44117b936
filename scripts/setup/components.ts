import { installWithProgress } from '../../electron/cli/install-components.ts';
import { COMPONENT_NAMES, type ComponentName, inspectComponents } from '../../electron/engine/components/index.ts';
import { findStaticBusybox } from '../../electron/engine/components/recipes/busybox.ts';
import { hasMicromamba } from '../../electron/engine/components/install/conda.ts';
import { PYTHON_COMPONENTS } from '../../electron/engine/components/pins.ts';

const MADE_WITH_BUSYBOX = ['images', 'agent-runtime'];
const MADE_WITH_CONDA: readonly ComponentName[] = Object.values(PYTHON_COMPONENTS);

export async function setUpComponents(more: readonly ComponentName[], signal: AbortSignal): Promise<void> {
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
