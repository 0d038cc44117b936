import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { _electron, type ElectronApplication } from '@playwright/test';
import { componentFile } from '../../electron/components/index.ts';

const CHECKOUT = resolve(import.meta.dirname, '../..');
const SLIPWAY = join(CHECKOUT, 'scripts/slipway');
const run = promisify(execFile);

/** One user's machine: a SLIPWAY_HOME of its own, and every app and command started on it. */
export class Workstation {
  readonly #folder = mkdtempSync(join(tmpdir(), 'slipway-window-'));
  /** With a space, as the usual folder has on macOS. */
  readonly home = join(this.#folder, 'my state');
  readonly #env = { ...process.env, SLIPWAY_HOME: this.home };
  readonly #children: ChildProcess[] = [];
  readonly #electron = realpathSync(join(CHECKOUT, '.slipway/electron'));
  // Chromium's own sandbox refuses root, and needs user namespaces that containers often lack.
  readonly #args = [CHECKOUT, '--no-sandbox'];

  /** A path among the user's own files. */
  file(name: string): string {
    mkdirSync(join(this.#folder, 'files'), { recursive: true });
    return join(this.#folder, 'files', name);
  }

  async launch(): Promise<ElectronApplication> {
    const app = await _electron.launch({ executablePath: this.#electron, args: this.#args, env: this.#env });
    this.#children.push(app.process());
    return app;
  }

  /** Starts the app again with nothing attached, and resolves with its output when it exits. */
  async launchAgain(): Promise<string> {
    return (await run(this.#electron, this.#args, { env: this.#env, timeout: 60_000 })).stdout;
  }

  async slipway(...args: string[]): Promise<string> {
    return (await run(SLIPWAY, args, { env: this.#env })).stdout;
  }

  startSlipway(...args: string[]): ChildProcess {
    const child = spawn(SLIPWAY, args, { env: this.#env, stdio: 'ignore' });
    this.#children.push(child);
    return child;
  }

  async kubectl(kubeconfig: string, ...args: string[]): Promise<string> {
    const kubectl = await componentFile('kubernetes', 'bin/kubectl');
    const flags = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${this.file('kube-cache')}`];
    return (await run(kubectl, [...flags, ...args])).stdout;
  }

  clusterNames(): string[] {
    const clusters = join(this.home, 'clusters');
    return existsSync(clusters) ? readdirSync(clusters).filter((name) => !name.startsWith('.')) : [];
  }

  /** The command lines of the processes that work on this home's clusters. */
  clusterProcesses(): string[] {
    return readdirSync('/proc')
      .filter((entry) => /^\d+$/.test(entry))
      .map(commandLineOf)
      .filter((command) => command.includes(join(this.home, 'clusters')));
  }

  async cleanUp(): Promise<void> {
    await Promise.all(this.#children.map(end));
    for (const name of this.clusterNames()) await this.slipway('cluster', 'delete', name, '--yes', '--force');
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function exitOf(child: ChildProcess): Promise<number | null> {
  if (child.exitCode !== null || child.signalCode !== null) return Promise.resolve(child.exitCode);
  return new Promise((done) => child.once('exit', done));
}

async function end(child: ChildProcess): Promise<void> {
  child.kill('SIGCONT');
  child.kill('SIGTERM');
  const deadline = setTimeout(() => child.kill('SIGKILL'), 20_000);
  await exitOf(child);
  clearTimeout(deadline);
}

function commandLineOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
  } catch {
    return '';
  }
}
