import { describeInstallation } from '../../engine/support/installation.ts';
import type { Invocation } from '../invocation.ts';
import { facts, paragraphs, table } from '../terminal/table.ts';

export function about({ output }: Invocation): void {
  const installation = describeInstallation();
  const { version, system, runtimes, stateFolder, cacheFolder, components } = installation;
  const overview = facts({
    Slipway: version,
    ...Object.fromEntries(runtimes.map((runtime) => [runtime.name, runtime.version])),
    System: system,
    State: stateFolder,
    Cache: cacheFolder,
  });
  const rows = components.map((one) => [one.name, one.version, one.isInstalled ? 'yes' : 'no']);
  output.succeed(installation, paragraphs(overview, table(['COMPONENT', 'VERSION', 'INSTALLED'], rows)));
}
