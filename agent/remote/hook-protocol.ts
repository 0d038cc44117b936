import * as z from 'zod/mini';
import { listen, parseRequest, type CommandResult, type TlsIdentity } from './conversation.ts';

export type { CommandResult, TlsIdentity } from './conversation.ts';

export interface HookRequest {
  contextId: string;
  command: string;
  args: string[];
  /** Read only when asked for, since most callers leave their input open. */
  stdin: () => Promise<Buffer>;
  /** A file of at most 16 MB on the caller's side, relative to its working directory. */
  readFile: (path: string) => Promise<Buffer>;
}

/** What it throws reaches the caller as `ERROR <message>` and exit code 1. */
export type HookHandler = (request: HookRequest) => Promise<CommandResult>;

export type HookEndpoint =
  | { socket: string }
  | { tlsPort: number; host?: string; identity: TlsIdentity; isToken: (token: string, contextId: string) => boolean };

const Request = z.object({ token: z.string(), contextId: z.string(), command: z.string(), args: z.array(z.string()) });

/** Resolves once it listens, to the TCP port if there is one. It listens until `signal` aborts. */
export function serveHookCommands(endpoint: HookEndpoint, handler: HookHandler, signal: AbortSignal): Promise<number> {
  return listen(
    endpoint,
    (received, { read }) => {
      const { token, ...request } = parseRequest(Request, received);
      if ('isToken' in endpoint && !endpoint.isToken(token, request.contextId)) {
        throw new Error('permission denied: the token is not valid');
      }
      return handler({ ...request, stdin: () => read({ stdin: true }), readFile: (path) => read({ path }) });
    },
    signal,
  );
}
