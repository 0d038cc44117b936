// Where `juju-exec` in a unit's pod asks for commands to be run.
import * as z from 'zod/mini';
import type { Stdio } from '../../shared/node/process/stdio.ts';
import { listen, parseRequest, resultOf, type Address } from './conversation.ts';

export interface RunRequest {
  unit: string;
  /** A line for the shell. */
  commands: string;
  inOperator: boolean;
  relation?: string;
  remoteUnit?: string;
}

/** Resolves to the exit code. `signal` aborts when the caller goes. */
export type RunCommands = (request: RunRequest, stdio: Stdio, signal: AbortSignal) => Promise<number>;

const Request = z.object({
  unit: z.string(),
  token: z.string(),
  commands: z.string(),
  inOperator: z.boolean(),
  relation: z.string(),
  remoteUnit: z.string(),
  streams: z.optional(z.boolean()),
});

export function serveRunRequests(
  address: Address,
  isToken: (unit: string, token: string) => boolean,
  runCommands: RunCommands,
  signal: AbortSignal,
): Promise<number> {
  return listen(
    address,
    async (received, conversation) => {
      const { token, relation, remoteUnit, streams, ...request } = parseRequest(Request, received);
      // One answer for both, so that a caller with no token does not learn which units exist.
      if (!isToken(request.unit, token)) throw new Error('permission denied: unknown unit or wrong token');
      if (!streams) throw new Error('this pod has an older juju-exec, which `slipway operator upgrade` replaces');
      const context = { relation: relation || undefined, remoteUnit: remoteUnit || undefined };
      return resultOf(await runCommands({ ...request, ...context }, conversation.stdio, conversation.signal));
    },
    signal,
  );
}
