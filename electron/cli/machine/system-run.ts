import { join } from 'node:path';
import { formatLogLine } from '../../../shared/common/logs.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { claimSystemFolder, removeSystemFolder } from '../../engine/clusters/bare-system.ts';
import { installMissing } from '../../engine/components/install/missing.ts';
import { platformNamed } from '../../engine/platforms/index.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';
import { timedOut } from '../../engine/runs/endings.ts';
import { LogWriter } from '../../engine/runs/log-writer.ts';
import { timeLimitMs } from '../../engine/settings/current.ts';
import { managerController } from '../../engine/system/manager-controller.ts';
import { System } from '../../engine/system/system.ts';
import type { Invocation } from '../invocation.ts';
import { printHealth } from '../terminal/follow-run.ts';

export async function systemRun(
  invocation: Invocation,
  options: { platform?: string; verbose?: boolean },
): Promise<void> {
  const { output, interrupted, timeoutMs = timeLimitMs() } = invocation;
  const platform = options.platform === undefined ? undefined : platformNamed(options.platform);
  let wait: string | undefined;
  const waitingFor = (what: string): void => output.waiting(`waiting for ${(wait = what)}`);
  if (platform?.machines)
    await installMissing(platform.components({ workers: 0 }), { signal: interrupted, waitingFor });
  await using stack = new AsyncDisposableStack();
  const folder = stack.adopt(await claimSystemFolder(), removeSystemFolder);
  const logFile = join(folder, 'system.log');
  const writer = stack.use(new LogWriter(logFile));
  const failed = new AbortController();
  const ended = AbortSignal.any([interrupted, failed.signal]);

  const system = new System({
    folder: join(folder, 'system'),
    controllers: (await platform?.controllers({ folder, purpose: 'build' })) ?? [managerController('cluster-api')],
    onFailure: (error) => failed.abort(error),
    waitingFor,
    log(line): void {
      writer.write(line);
      if (!options.verbose) return;
      output.event({ type: 'log', ...line });
      output.progress(formatLogLine(line));
    },
    health(process): void {
      output.event({ type: 'process', process });
      printHealth(output, process);
    },
  });
  stack.use(system);

  const deadline = setTimeout(() => failed.abort(timedOut(timeoutMs, wait)), timeoutMs);
  await system.run(ended).finally(() => clearTimeout(deadline));
  output.event({ type: 'ready', kubeconfig: system.kubeconfig });
  output.print(
    `The system is ready, until you press Ctrl-C. To use it:\n  export KUBECONFIG=${shellWord(system.kubeconfig)}`,
  );
  output.progress(`Its log is ${logFile}`);
  await unlessAborted(new Promise(() => undefined), ended);
}
