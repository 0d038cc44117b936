// One login to a host, which many commands share.
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { pollUntil, unlessAborted } from '../../../../../shared/node/async/wait.ts';
import { os } from '../../../../../shared/node/os/index.ts';
import { Child } from '../../../../../shared/node/process/child.ts';
import { namesIn, removeWhole } from '../../../../../shared/node/storage/files.ts';
import { loginFailure } from './failures.ts';
import { destinationOf, type Route, sshCommand } from './ssh-command.ts';

const IDLE_MS = 30_000;
/** ConnectTimeout covers neither a jump host nor an agent that waits for a touch. */
export const LOGIN_LIMIT_MS = 45_000;

/** A socket's path has 86 characters at most, so neither the system's temporary folder nor a scratch name will do. */
const SOCKETS = { parent: '/tmp', prefix: 'slipway-ssh-' };

/** Owner-only. Those of processes that were killed are removed on the way. */
async function makeSocketFolder(): Promise<string> {
  const { parent, prefix } = SOCKETS;
  for (const name of await namesIn(parent)) {
    const pid = name.startsWith(prefix) && Number.parseInt(name.slice(prefix.length), 10);
    if (pid && !(await os.startMarkOf(pid).catch(() => 'unknown')))
      await removeWhole(join(parent, name)).catch(() => undefined);
  }
  const folder = await mkdtemp(join(parent, `${prefix}${process.pid}-`));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

let socketFolder: Promise<string> | undefined;

class Master extends Child {
  /** While it is not held, it does not keep this process running. Its tether ends it with us. */
  hold(isHeld: boolean): void {
    const pipes = (this.process.stdio as (Socket | null)[]).filter((pipe) => !pipe?.destroyed);
    for (const handle of [this.process, ...pipes]) handle?.[isHeld ? 'ref' : 'unref']();
  }
}

interface Login {
  master: Master;
  socket: string;
  ready: Promise<void>;
}

export class SharedConnection {
  readonly #route: Route;
  #login: Login | undefined;
  #users = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(route: Route) {
    this.#route = route;
  }

  /** Gives `task` the value for ControlPath. The login ends once nothing has used it for a while. */
  async use<Result>(task: (controlPath: string) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    if (!os.sharesSshConnections) return task('none');
    const folder = await (socketFolder ??= makeSocketFolder());
    const login = (this.#login ??= this.#logIn(join(folder, randomBytes(6).toString('hex'))));
    clearTimeout(this.#idle);
    this.#users++;
    login.master.hold(true);
    try {
      await unlessAborted(login.ready, signal);
      return await task(login.socket);
    } finally {
      if (--this.#users === 0) this.#rest();
    }
  }

  async close(): Promise<void> {
    const login = this.#login;
    this.#login = undefined;
    clearTimeout(this.#idle);
    login?.master.hold(true);
    await login?.master.stop(1000);
  }

  #rest(): void {
    if (!this.#login) return;
    this.#login.master.hold(false);
    if (existsSync(this.#login.socket)) this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    else void this.close();
  }

  #logIn(socket: string): Login {
    const settings = { ControlMaster: 'yes', ControlPath: socket };
    const master = new Master(sshCommand(this.#route, { settings, flags: ['-N'] }), () => undefined);
    const ended = new AbortController();
    const fail = (...more: string[]): void => {
      if (this.#login?.master === master) this.#login = undefined;
      ended.abort(loginFailure(destinationOf(this.#route), [...master.tail, ...more]));
    };
    const limit = setTimeout(() => {
      fail('The login timed out.');
      void master.stop(0);
    }, LOGIN_LIMIT_MS);
    void master.exited.then(() => fail());
    // ssh makes the socket once it has logged in.
    const ready = pollUntil(() => existsSync(socket), ended.signal, 15)
      .then(() => undefined)
      .finally(() => clearTimeout(limit));
    return { master, socket, ready };
  }
}
