import { randomInt } from 'node:crypto';
import type { Server } from 'node:net';
import { codeOf, SlipwayError } from '../../../../../shared/common/errors.ts';
import { listenOnLoopback } from '../../../../../shared/node/process/ports.ts';

// Below the ports that the OS hands out by itself, so that a stopped cluster's port is rarely taken.
const FIRST_PORT = 20_000;
const LAST_PORT = 29_999;
const ATTEMPTS = 50;

/** Binds the cluster's port, or any free one if it has none yet. The supervisor gets this very socket, so nobody can slip in. */
export async function bindApiPort(port: number | undefined): Promise<Server> {
  for (let attempt = 1; ; attempt++) {
    const candidate = port ?? randomInt(FIRST_PORT, LAST_PORT + 1);
    try {
      return await listenOnLoopback(candidate);
    } catch (cause) {
      if (codeOf(cause) !== 'EADDRINUSE') throw cause;
      if (port === undefined && attempt < ATTEMPTS) continue;
      throw new SlipwayError(
        'port-taken',
        `Another program is using port ${candidate}, this cluster's API server port.`,
        {
          remedy: `Stop that program (\`ss -ltnp sport = :${candidate}\` names it), then try again.`,
          cause,
        },
      );
    }
  }
}
