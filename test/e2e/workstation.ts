import type { ChildProcess } from 'node:child_process';
import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, type ElectronApplication } from '@playwright/test';
import { succeeded } from '../support/command.ts';
import { CHECKOUT, TestHome } from '../support/home.ts';

const NEEDED_VARIABLES = /^(PATH|DISPLAY|XAUTHORITY|LANG|TMPDIR|SLIPWAY_\w+)$/;

/** A test's home, and the windows that are opened on it. */
export class Workstation extends TestHome {
  readonly #apps: ChildProcess[] = [];
  readonly #electron = realpathSync(join(CHECKOUT, '.slipway/electron'));
  // Chromium's own sandbox refuses root, and needs user namespaces that containers often lack.
  readonly #args = [CHECKOUT, '--no-sandbox'];

  /** Leaves no credentials to be found but `variables` and what the test writes into its files, which are also HOME. */
  forgetOwner(variables: NodeJS.ProcessEnv = {}): void {
    for (const name of Object.keys(this.env)) if (!NEEDED_VARIABLES.test(name)) delete this.env[name];
    mkdirSync(this.file(''), { recursive: true });
    Object.assign(this.env, { HOME: this.file(''), SLIPWAY_KEYCHAIN: 'off' }, variables);
  }

  async launch(): Promise<ElectronApplication> {
    const env = this.env as Record<string, string>;
    const app = await _electron.launch({ executablePath: this.#electron, args: this.#args, env });
    this.#apps.push(app.process());
    return app;
  }

  /** Starts the app again with nothing attached, and resolves with its output when it exits. */
  async launchAgain(): Promise<string> {
    return succeeded(await this.spawn([this.#electron, ...this.#args]).done).stdout;
  }

  /** The command lines of the processes that work on this home's clusters, and so not the window's own. */
  clusterProcesses(): string[] {
    return this.processes().filter((command) => command.includes(join(this.path, 'clusters')));
  }

  async closeWindows(): Promise<void> {
    await Promise.all(this.#apps.map(end));
  }

  override async [Symbol.asyncDispose](): Promise<void> {
    await this.closeWindows();
    await super[Symbol.asyncDispose]();
  }
}

export function exitOf(child: ChildProcess): Promise<number | null> {
  if (child.exitCode !== null || child.signalCode !== null) return Promise.resolve(child.exitCode);
  return new Promise((done) => child.once('exit', done));
}

async function end(app: ChildProcess): Promise<void> {
  app.kill('SIGTERM');
  const deadline = setTimeout(() => app.kill('SIGKILL'), 20_000);
  await exitOf(app);
  clearTimeout(deadline);
}
