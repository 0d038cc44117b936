import { withProgress } from '../../electron/cli/progress.ts';
import { GO_MODULES } from '../../electron/engine/components/go-modules.ts';
import { provideTool } from '../../electron/engine/components/install/tools.ts';
import { interruptibly } from './interruption.ts';

/** The path of the Go that builds jujud. */
export function setUpGo(): Promise<string> {
  return interruptibly((signal) =>
    withProgress('Go', signal, (job) => provideTool('go', GO_MODULES.jujud.goVersion, job)),
  );
}
