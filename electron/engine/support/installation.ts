import { existsSync } from 'node:fs';
import { release, type } from 'node:os';
import packageJson from '../../../package.json' with { type: 'json' };
import type { Installation } from '../../../shared/common/desktop.ts';
import { cacheFolder } from '../components/cache.ts';
import { componentFolder } from '../components/index.ts';
import { packedEntry } from '../components/packed.ts';
import { PINS, PRODUCT_COMPONENTS } from '../components/pins.ts';
import { CPU } from '../../../shared/node/os/index.ts';
import { homeFolder } from '../paths/folders.ts';

/** Checks no hash, so that it answers at once. `components list` is what verifies the components. */
export function describeInstallation(): Installation {
  const { electron, chrome, node } = process.versions;
  const runtimes = Object.entries({ Electron: electron, Chromium: chrome, 'Node.js': node });
  return {
    version: packageJson.version,
    system: `${type()} ${release()} ${CPU.node}`,
    runtimes: runtimes.flatMap(([name, version]) => (version ? [{ name, version }] : [])),
    stateFolder: homeFolder(),
    cacheFolder: cacheFolder(),
    components: PRODUCT_COMPONENTS.map((name) => ({
      name,
      version: PINS[name].version,
      isInstalled: existsSync(componentFolder(name)) || packedEntry(componentFolder(name)) !== undefined,
    })),
  };
}
