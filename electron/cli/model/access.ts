import { issueExecToken } from '../../engine/models/exec-token.ts';
import { openModel } from '../../engine/models/open-model.ts';
import { followModelLogs, readModelLogs } from '../../engine/models/views/pod-logs.ts';
import { type LogsOptions, printLogs } from '../cluster/logs.ts';
import { targetOf, type TargetOptions } from '../grammar/target.ts';
import { type Invocation, withinLimit } from '../invocation.ts';

export async function logs(invocation: Invocation, model: string, options: TargetOptions & LogsOptions): Promise<void> {
  const ref = { target: targetOf(options), model };
  const limit = withinLimit(invocation);
  if (options.follow) await openModel(ref, limit);
  const recent = options.follow ? [] : await readModelLogs(ref, limit);
  await printLogs(invocation, options, {
    read: () => recent,
    follow: (listener, signal) => followModelLogs(ref, listener, signal),
  });
}

export async function token(
  invocation: Invocation,
  model: string,
  options: TargetOptions & { duration?: number },
): Promise<void> {
  const limit = withinLimit(invocation);
  const issued = await issueExecToken(
    await openModel({ target: targetOf(options), model }, limit),
    options.duration,
    limit,
  );
  invocation.output.succeed(issued, issued.token);
}
