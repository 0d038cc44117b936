import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { cacheFolder } from '../../electron/engine/components/cache.ts';
import { componentFile } from '../../electron/engine/components/index.ts';
import { KUBERNETES_VERSION } from '../../electron/engine/components/pins.ts';
import { CHECKOUT } from '../../scripts/bootstrap/checkout.js';
import { Started, succeeded } from './command.ts';
import { commandLineOf, pidsTouching } from './processes.ts';

export { CHECKOUT };

/** Room to start without collecting garbage saves a tenth of a command. Benchmarks run it exactly as users do. */
const NODE_FLAGS = process.env.VITEST ? ['--min-semi-space-size=32'] : [];
/** Without the OpenAPI schemas, which cost kubectl and the server more than all the rest of an apply. */
const APPLY = ['apply', '--validate=false', '--openapi-patch=false', '-f', '-'];

/** A SLIPWAY_HOME of one test's own, and the command line to go with it. */
export class TestHome {
  readonly folder = mkdtempSync(join(tmpdir(), 'slipway-test-'));
  readonly path: string;
  readonly env: NodeJS.ProcessEnv;
  /** The words that run the command line. */
  launcher = [process.execPath, ...NODE_FLAGS, join(CHECKOUT, 'dist/cli.js')];
  /** Words to put before every command, such as those that enter a namespace. */
  enter: string[] = [];
  /** Released once the clusters are gone. */
  readonly afterwards = new AsyncDisposableStack();
  readonly #ownsClusters: boolean;
  readonly #started: Started[] = [];
  #kubectl: Promise<string> | undefined;

  /** A `borrowed` home is someone else's, and its clusters are left as they are. */
  constructor(borrowed?: string) {
    this.#ownsClusters = !borrowed;
    // With the characters that break shells, fstabs and overlay options.
    this.path = borrowed ?? join(this.folder, "it's my é state, #1");
    this.env = {
      ...process.env,
      SLIPWAY_HOME: this.path,
      SLIPWAY_CACHE: cacheFolder(),
      // Controllers keep their files there, and are found by them.
      XDG_RUNTIME_DIR: join(this.folder, 'runtime'),
      SLIPWAY_KEYCHAIN: 'off',
      // The logins of whoever runs the tests would be used for answers that give no other sign-in.
      AZURE_CONFIG_DIR: join(this.folder, 'azure'),
      CLOUDSDK_CONFIG: join(this.folder, 'gcloud'),
      SLIPWAY_CHARMHUB_URL: 'off',
      // For clouds, whose emulated machines have this version.
      KUBERNETES_VERSION,
    };
    chmodSync(this.folder, 0o755);
    mkdirSync(this.env.XDG_RUNTIME_DIR!, { mode: 0o700 });
  }

  /** A path among the user's own files, written if `content` is given. */
  file(name: string, content?: string | Uint8Array) {
    mkdirSync(join(this.folder, 'files'), { recursive: true });
    const path = join(this.folder, 'files', name);
    if (content !== undefined) writeFileSync(path, content);
    return path;
  }

  inCluster(name: string, ...parts: string[]) {
    return join(this.path, 'clusters', name, ...parts);
  }

  spawn(command: string[], input?: string) {
    const started = new Started([...this.enter, ...command], this.env, input);
    this.#started.push(started);
    return started;
  }

  start(...args: string[]) {
    return this.spawn([...this.launcher, ...args]);
  }

  /** Resolves however it exits. */
  run(...args: string[]) {
    return this.start(...args).done;
  }

  /** Runs it with `--json`, insists on success, and returns the result line. */
  async ok(...args: string[]) {
    return succeeded(await this.run('--json', ...args)).result;
  }

  /** kubectl for a cluster's name or a kubeconfig's path. Calling it insists on success and returns its output. */
  kubectl(target: string) {
    const kubeconfig = target.includes('/') ? target : this.inCluster(target, 'kubeconfig');
    const start = async (args: string[], input?: string) => {
      const program = await (this.#kubectl ??= componentFile('kubernetes', 'bin/kubectl'));
      return this.spawn(
        [program, `--kubeconfig=${kubeconfig}`, `--cache-dir=${this.file('kube-cache')}`, ...args],
        input,
      );
    };
    const call = async (...args: string[]) => succeeded(await (await start(args)).done).stdout;
    return Object.assign(call, {
      start: (...args: string[]) => start(args),
      attempt: async (...args: string[]) => (await start(args)).done,
      json: async (...args: string[]) => JSON.parse(await call(...args, '-o', 'json')),
      apply: async (...items: object[]) =>
        succeeded(await (await start(APPLY, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }))).done),
    });
  }

  clusterNames() {
    const clusters = join(this.path, 'clusters');
    return existsSync(clusters) ? readdirSync(clusters).filter((name) => !name.startsWith('.')) : [];
  }

  /** The command lines of all that runs out of this home. */
  processes() {
    return pidsTouching(basename(this.folder)).map(commandLineOf);
  }

  async [Symbol.asyncDispose]() {
    await using _last = this.afterwards;
    await Promise.all(this.#started.map((started) => started.signal('SIGKILL').catch(() => {})));
    if (this.#ownsClusters)
      for (const name of this.clusterNames()) await this.ok('cluster', 'delete', name, '--yes', '--abandon');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export type Kubectl = ReturnType<TestHome['kubectl']>;
