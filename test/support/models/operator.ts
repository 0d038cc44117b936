import { randomBytes } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { parse } from 'yaml';
import { TARGETS } from '../../../scripts/build/targets.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { certificateConnection } from '../../../shared/node/kube/connection.ts';
import { NAMESPACE, reference } from '../../../shared/node/kube/objects.ts';
import { listRecords, updateRecord, writeRecord } from '../../../shared/node/juju/records.ts';
import { packCharm } from '../../../electron/engine/models/charms/pack-charm.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { type ApplicationRecord, RECORDS, type TaskRecord } from '../../../shared/common/models/records.ts';
import { writeCharm } from './charms.ts';
import type { Started } from '../command.ts';
import type { TestHome } from '../home.ts';
import { linkJujud, operatorKeys } from './jujud.ts';
import { applicationRecord } from './workloads.ts';

export const PATIENCE = { timeout: 170_000, interval: 150 };
const randomName = () => `x${randomBytes(5).toString('hex')}`;

/** A cluster without nodes, and the operator's program, which starts three times faster as a bundle. */
export async function startApiServer(home: TestHome) {
  home.env.NODE_COMPILE_CACHE = join(home.folder, 'compiled'); // operators start many times
  const entryPoints = { operator: join(import.meta.dirname, 'operator-process.ts') };
  await build({ ...TARGETS.agent[0], entryPoints, bundle: true, outdir: home.folder });
  await home.ok('cluster', 'create', 'api', '--set', 'workers=0');
  const { clusters, users } = parse(readFileSync(home.inCluster('api', 'kubeconfig'), 'utf8'));
  const [{ cluster }, { user }] = [clusters[0], users[0]];
  const pem = (text: string) => Buffer.from(text, 'base64').toString();
  const access = {
    server: cluster.server,
    ca: pem(cluster['certificate-authority-data']),
    cert: pem(user['client-certificate-data']),
    key: pem(user['client-key-data']),
  };
  const kube = new Kube(certificateConnection(access));
  async function newNamespace() {
    return (await kube.create(reference(NAMESPACE, randomName()))).metadata.name;
  }
  return { home, access, kube, newNamespace };
}
export type ApiServer = Awaited<ReturnType<typeof startApiServer>>;

/** Application `web` in a namespace of its own, with its operator as a real process. */
export class TestOperator {
  readonly server: ApiServer;
  readonly namespace: string;
  readonly folder: string;
  record!: ApplicationRecord;
  process!: Started;
  dataDir = '';

  /** Without `files`, the charm notes each hook in `hooks()` and runs what `on()` gave for it. */
  static async deploy(
    server: ApiServer,
    {
      files = {},
      scripts = {},
      ...record
    }: Partial<ApplicationRecord> & Partial<Record<'files' | 'scripts', Record<string, string>>> = {},
  ) {
    const operator = new TestOperator(server, await server.newNamespace());
    for (const [hook, script] of Object.entries(scripts)) operator.on(hook, script);
    const charm = await operator.pack(files);
    operator.record = applicationRecord('web', charm.info, { charm, ...record });
    await writeRecord(server.kube, operator.namespace, 'application', operator.record);
    await operator.start();
    return operator;
  }

  private constructor(server: ApiServer, namespace: string) {
    this.server = server;
    this.namespace = namespace;
    this.folder = server.home.file(namespace);
    const settings = JSON.stringify({ namespace, access: server.access });
    writeCharm(this.folder, { 'settings.json': settings, journal: '' });
  }

  async pack(files: Record<string, string>) {
    const dispatch = `#!/bin/sh
set -e
HERE=${shellWord(this.folder)}
name=\${JUJU_DISPATCH_PATH#*/}
echo "$JUJU_UNIT_NAME $name" >> "$HERE/journal"
if [ -f "$HERE/on-$name" ]; then . "$HERE/on-$name"; fi
`;
    const source = writeCharm(join(this.folder, randomName()), {
      'metadata.yaml': 'name: web\nseries: [kubernetes]\n',
      'config.yaml': 'options:\n  size: {type: int, default: 1}\n  name: {type: string}\n',
      ...(!files['src/charm.py'] && { dispatch }),
      ...files,
    });
    await using packed = await packCharm(source, new AbortController().signal);
    copyFileSync(packed.archive, join(this.folder, `${packed.sha256}.charm`));
    return { sha256: packed.sha256, info: packed.info, modifiedVersion: (this.record?.charm.modifiedVersion ?? 0) + 1 };
  }

  /** With an empty data folder, like a new pod without a volume. */
  async start() {
    this.dataDir = `${this.server.home.folder}/${randomName()}`;
    mkdirSync(this.dataDir);
    await linkJujud(this.dataDir);
    const { caCert, identity } = await operatorKeys('web');
    const info = JSON.stringify({ 'ca-cert': caCert, cert: identity.cert, 'private-key': identity.key });
    writeCharm(this.dataDir, { 'agents/application-web/operator.yaml': info });
    const program = join(this.server.home.folder, 'operator.mjs');
    this.process = this.server.home.spawn([process.execPath, program, this.folder, this.dataDir]);
  }

  async replacePod(signal: NodeJS.Signals = 'SIGKILL') {
    await this.process.signal(signal);
    await this.start();
  }

  on(hook: string, script: string) {
    this.write(`on-${hook}`, script);
  }

  write(name: string, text: string) {
    writeFileSync(join(this.folder, name), text);
  }

  read(name: string) {
    return existsSync(join(this.folder, name)) ? readFileSync(join(this.folder, name), 'utf8') : undefined;
  }

  /** By unit number, the hooks that have begun since this was last called. */
  hooks() {
    const hooks: Record<number, string[]> = {};
    for (const [, unit, name] of (this.read('journal') ?? '').matchAll(/^web\/(\d+) (.*)$/gm))
      (hooks[Number(unit)] ??= []).push(name);
    rmSync(join(this.folder, 'journal'), { force: true });
    return hooks;
  }

  async change(change: Partial<ApplicationRecord> = {}) {
    this.record = { ...this.record, ...change, revision: this.record.revision + 1 };
    await writeRecord(this.server.kube, this.namespace, 'application', this.record);
    return this.settled();
  }

  async status() {
    const { kube } = this.server;
    const [application] = await listRecords(kube, { namespace: this.namespace, type: 'application-status' });
    return { application, units: await listRecords(kube, { namespace: this.namespace, type: 'unit-status' }) };
  }

  async until<Value>(ask: () => Promise<Value | undefined | false> | Value | undefined | false) {
    try {
      return await pollUntil(ask, AbortSignal.timeout(PATIENCE.timeout), PATIENCE.interval);
    } catch (cause) {
      throw new Error(`${JSON.stringify(await this.status())}\n${this.process.stdout.slice(-4000)}`, { cause });
    }
  }

  /** Every unit has caught up, and is idle or in error. */
  settled() {
    return this.until(async () => {
      const status = await this.status();
      const resting = status.units.every(({ agent }) => ['idle', 'error'].includes(agent.state));
      return resting && status.application?.observedRevision === this.record.revision && status;
    });
  }

  async startTask(unit: number, request: TaskRecord['request']) {
    const { kube } = this.server;
    const id = randomName();
    const address = { namespace: this.namespace, type: 'task', name: RECORDS.task.name('web', id) } as const;
    const blank = { log: [], results: {}, message: '', stdout: '', stderr: '', cancelled: false };
    await writeRecord(kube, this.namespace, 'task', {
      format: 1,
      id,
      unit: `web/${unit}`,
      request,
      state: 'pending',
      ...blank,
    });
    const read = async () => (await listRecords(kube, address)).find((task) => task.id === id)!;
    return {
      read,
      cancel: () => updateRecord(kube, address, (task) => ({ ...task, cancelled: true })),
      finished: () => this.until(() => read().then((task) => ['completed', 'failed'].includes(task.state) && task)),
    };
  }

  async action(unit: number, action: string, params = {}) {
    return (await this.startTask(unit, { action, params })).finished();
  }

  async attempt(unit: number, script: string) {
    return (await this.startTask(unit, { command: ['sh', '-ec', script], inOperator: true })).finished();
  }

  /** Runs a script with hook commands, insists on success, and returns its output. */
  async sh(unit: number, script: string) {
    const { state, stdout, stderr, message } = await this.attempt(unit, script);
    if (state !== 'completed') throw new Error(`${message}\n${stdout}${stderr}`);
    return stdout.trimEnd();
  }

  async [Symbol.asyncDispose]() {
    await this.process.signal('SIGKILL');
  }
}
