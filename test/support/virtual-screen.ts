import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Starts Xvfb, unless there is a screen already. */
export async function provideScreen(): Promise<Disposable | undefined> {
  if (process.platform !== 'linux' || process.env.DISPLAY) return undefined;
  // Only an abstract socket: from a network namespace, a socket file could replace that of the user's own screen.
  const args = ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-noreset', '-nolisten', 'tcp', '-nolisten', 'unix'];
  const xvfb = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  await once(xvfb, 'spawn');
  const [display] = await once(xvfb.stdout, 'data', { signal: AbortSignal.timeout(30_000) });
  process.env.DISPLAY = `:${String(display).trim()}`;
  return {
    [Symbol.dispose]() {
      delete process.env.DISPLAY;
      xvfb.kill();
    },
  };
}
