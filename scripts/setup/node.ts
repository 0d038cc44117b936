import { isAtLeast, provideTool } from '../../electron/engine/components/install/tools.ts';
import { linkProgram } from './link.ts';
import { withProgress } from '../../electron/cli/progress.ts';

/** The oldest that Slipway is built and tested for. */
const OLDEST_NODE = '24.14.0';

export async function setUpNode(link: string, signal: AbortSignal): Promise<void> {
  const program = isAtLeast(process.versions.node, OLDEST_NODE)
    ? process.execPath
    : await withProgress('Node.js', signal, (job) => provideTool('node', OLDEST_NODE, job));
  linkProgram(link, program);
}
