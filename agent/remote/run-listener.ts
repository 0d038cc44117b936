// Where `juju-exec` in a unit's pod asks for commands to be run.
import * as z from 'zod/mini';
import { listen, parseRequest, type Address, type CommandResult } from './conversation.ts';

export interface RunRequest {
  unit: string;
  /** A line for the shell. */
  commands: string;
  inOperator: boolean;
  relation?: string;
  remoteUnit?: string;
}

/** `signal` aborts when the caller goes. */
export type RunCommands = (request: RunRequest, signal: AbortSignal) => Promise<CommandResult>;

const Request = z.object({
  unit: z.string(),
  token: z.string(),
  commands: z.string(),
  inOperator: z.boolean(),
  relation: z.string(),
  remoteUnit: z.string(),
});

export function serveRunRequests(
  address: Address,
  isToken: (unit: string, token: string) => boolean,
  runCommands: RunCommands,
  signal: AbortSignal,
): Promise<number> {
  return listen(
    address,
    (received, conversation) => {
      const { token, relation, remoteUnit, ...request } = parseRequest(Request, received);
      // One answer for both, so that a stranger does not learn which units exist.
      if (!isToken(request.unit, token)) throw new Error('permission denied: unknown unit or wrong token');
      const context = { relation: relation || undefined, remoteUnit: remoteUnit || undefined };
      return runCommands({ ...request, ...context }, conversation.signal);
    },
    signal,
  );
}
