// `slipway app open`.
import { SlipwayError, toFailure } from '../../../shared/common/errors.ts';
import type { ForwardRequest, ForwardView } from '../../../shared/common/models/forward.ts';
import { openForward } from '../../engine/models/forward/index.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';
import { Cancelled } from '../../engine/runs/endings.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import { type Invocation, withinLimit } from '../invocation.ts';

const stateOf = ({ pod, problem }: ForwardView): string =>
  problem ?? (pod ? `Connections go to the pod ${pod}.` : 'Waiting for a pod that is running.');

export async function open(
  invocation: Invocation,
  name: string,
  options: ModelOptions & ForwardRequest,
): Promise<void> {
  const { output, interrupted } = invocation;
  await using forward = await openForward(modelRefOf(options), name, options, withinLimit(invocation));
  const { url, port, ports } = forward.view;
  const others = ports.filter((other) => other !== port);
  output.event({ type: 'ready', ...forward.view });
  output.print(url);
  output.progress(`This is port ${port} of "${name}", until you press Ctrl-C.`);
  if (others.length > 0) output.progress(`With --port you can also open ${others.join(', ')}.`);
  let said = stateOf(forward.view);
  output.progress(said);
  forward.subscribe((view) => {
    output.event({ type: 'forward', ...view });
    if (stateOf(view) === said) return;
    said = stateOf(view);
    output.progress(said);
  });
  await unlessAborted(forward.closed, interrupted).catch(() => {
    throw new Cancelled(`${url} is closed.`);
  });
  const { code, message, remedy } = toFailure(forward.ending);
  throw new SlipwayError(code, `${url} is closed. ${message}`, { remedy });
}
