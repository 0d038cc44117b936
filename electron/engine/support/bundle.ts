// The support bundle. Each file is made from what Slipway shows anyway. None is copied from the state folder, so no
// key can slip in.
import { basename, dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import yazl from 'yazl';
import type { Workloads } from '../../../shared/common/clusters.ts';
import { toFailure } from '../../../shared/common/errors.ts';
import { formatLogLine } from '../../../shared/common/logs.ts';
import { mapTexts } from '../../../shared/common/maps.ts';
import type { Redact } from '../answers/mask.ts';
import { checkMachine } from '../clusters/checks.ts';
import { clusterNames, ClusterStore } from '../clusters/store.ts';
import { lastRunOf, summarise } from '../clusters/summary.ts';
import { logFilesOf } from '../clusters/watches.ts';
import { watchWorkloads } from '../clusters/workloads.ts';
import { tarOf } from '../components/install/oci-archive.ts';
import { concernsCluster, listHistory } from '../history/history.ts';
import { logFilesOfRun } from '../history/run-log.ts';
import { PLATFORMS } from '../platforms/index.ts';
import { unlessAborted, watchUntil } from '../../../shared/node/async/wait.ts';
import { readLogFiles } from '../runs/log-reader.ts';
import { readSettings, viewOf } from '../settings/store.ts';
import { checkWritable, writeUserFile } from '../../../shared/node/storage/user-output.ts';
import { describeInstallation } from './installation.ts';
import { supportRedactor } from './redaction.ts';

const FORMAT = 1;
const MAX_LOG_LINES = 50_000;
const ANSWER_LIMIT_MS = 5000;

/** A bundle is most needed when something is broken, so a part that cannot be read is replaced by the error. */
async function jsonOf(read: () => unknown, redact: Redact): Promise<string> {
  const value = await Promise.resolve()
    .then(read)
    .catch((error: unknown) => ({ unavailable: toFailure(error) }));
  return `${JSON.stringify(mapTexts(value ?? null, redact), undefined, 2)}\n`;
}

async function logOf(files: string[], redact: Redact): Promise<string> {
  const text = await readLogFiles(files).then(
    (lines) => lines.slice(-MAX_LOG_LINES).map(formatLogLine).join('\n'),
    (error: unknown) => toFailure(error).message,
  );
  return `${redact(text)}\n`;
}

async function workloadsOf(store: ClusterStore): Promise<Workloads | undefined> {
  const { kubeconfig, state } = await summarise(store);
  if (!kubeconfig || state === 'stopped') return undefined;
  return watchUntil<Workloads, Workloads>(
    (listener, until) => watchWorkloads(store.name, listener, until),
    (first) => first,
    AbortSignal.timeout(ANSWER_LIMIT_MS),
  );
}

async function collect(name: string | undefined): Promise<Map<string, string>> {
  const stores = (name === undefined ? await clusterNames() : [name]).map((one) => new ClusterStore(one));
  const redact = await supportRedactor(stores);
  const runs = (await listHistory()).filter((run) => name === undefined || concernsCluster(run, name));

  const reports = new Map<string, () => unknown>([
    ['about.json', (): unknown => ({ format: FORMAT, madeAt: new Date().toISOString(), ...describeInstallation() })],
    ['settings.json', async (): Promise<unknown> => viewOf(await readSettings())],
    ['doctor.json', (): unknown => checkMachine({ ...PLATFORMS[0].info.defaults, name: 'doctor' })],
    ['history.json', (): unknown => runs],
  ]);
  const logs = new Map<string, string[]>();
  for (const store of stores) {
    const folder = `clusters/${store.name}`;
    reports.set(`${folder}/status.json`, () => summarise(store));
    reports.set(`${folder}/last-run.json`, () => lastRunOf(store));
    reports.set(`${folder}/workloads.json`, () => workloadsOf(store));
    logs.set(`${folder}/slipway.log`, logFilesOf(store.name));
  }
  for (const files of runs.filter(({ model }) => model).map(logFilesOfRun))
    logs.set(`models/${basename(dirname(files[0] ?? ''))}.log`, files);

  const contents = new Map(
    await Promise.all([...reports].map(async ([path, read]) => [path, await jsonOf(read, redact)] as const)),
  );
  // One at a time, since a log can take a hundred megabytes to read.
  for (const [path, files] of logs) contents.set(path, await logOf(files, redact));
  return contents;
}

/** For one cluster, or with no name for all. Resolves to the names of the bundle's files. */
export async function writeSupportBundle(
  name: string | undefined,
  path: string,
  signal: AbortSignal,
): Promise<string[]> {
  if (name !== undefined) await new ClusterStore(name).mustExist();
  await checkWritable(path);
  const contents = await unlessAborted(collect(name), signal);
  await writeUserFile(path, await archiveOf(path, contents));
  return [...contents.keys()];
}

/** A gzipped tar if `name` ends as one does, and otherwise a ZIP. */
async function archiveOf(name: string, files: ReadonlyMap<string, string>): Promise<Buffer> {
  if (/\.(tar\.gz|tgz)$/i.test(name)) {
    const tar = tarOf([...files].map(([path, contents]) => ({ type: 'file', path, contents })));
    return promisify(gzip)(tar);
  }
  const zip = new yazl.ZipFile();
  for (const [path, contents] of files) zip.addBuffer(Buffer.from(contents), path);
  zip.end();
  return buffer(zip.outputStream);
}
