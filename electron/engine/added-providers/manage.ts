// Adds and removes the user's own providers.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod, copyFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../../../shared/common/errors.ts';
import { nameProblem } from '../../../shared/common/answers.ts';
import { clusterNames, ClusterStore } from '../clusters/store.ts';
import { recordedHash, writeReceipt } from '../components/receipt.ts';
import { CPU, os } from '../../../shared/node/os/index.ts';
import { baseEnvironment } from '../../../shared/node/process/environment.ts';
import { makePrivateFolder, unlessMissing, writePrivateFile } from '../../../shared/node/storage/files.ts';
import { locksFolder } from '../paths/folders.ts';
import { Lock } from '../../../shared/node/storage/lock.ts';
import { readStart, unusableFile } from '../../../shared/node/storage/user-files.ts';
import { questionsOf } from '../templates/questions.ts';
import { readTemplate } from '../templates/read.ts';
import { PLATFORMS } from '../platforms/index.ts';
import { readComponents } from './components-file.ts';
import { refuseExposure } from '../platforms/supplied/exposure.ts';
import { FILES, ProviderRecord, providerFolder, RECORD_FORMAT } from '../platforms/supplied/store.ts';
import { needsSuppliedManager } from '../platforms/supplied/manager.ts';

const HELP_LIMIT_MS = 60_000;

export interface ProviderFiles {
  name: string;
  manager: string;
  /** Not for a platform that Slipway has, and of which it lacks only the manager. */
  components?: string;
  template?: string;
  /** Lets it run where its webhook cannot be kept on loopback. */
  allowExposedWebhook?: boolean;
}

function refuse(message: string, remedy: string): never {
  throw new InputError('invalid-provider', message, { remedy: `${remedy} Nothing was changed.` });
}

function lock(name: string): Promise<AsyncDisposable> {
  const problem = nameProblem(name);
  if (problem) refuse(`${JSON.stringify(name)} is not a name for a provider.`, name ? problem : 'Give it one.');
  return new Lock(locksFolder(), `provider.${name}`).acquire('change', () =>
    refuse(`Another Slipway is changing the provider ${name}.`, 'Wait for it, then try again.'),
  );
}

function checkRequest({ name, components, template }: ProviderFiles): void {
  const own = PLATFORMS.find(({ info }) => info.id === name);

  if ((own && !needsSuppliedManager(own)) || name === 'all')
    refuse(`The name ${name} is Slipway's own.`, 'Choose another.');
  if (own && (components || template)) refuse(`Slipway has all of ${name} but its manager.`, 'Give only the manager.');
  if (!own && !components) refuse(`The provider ${name} needs its components file.`, 'Name that with --components.');
}

/** Copies the files, so the originals may go. Adding a name again replaces it. Returns the manager's SHA-256. */
export async function addProvider(request: ProviderFiles, signal = new AbortController().signal): Promise<string> {
  const { name, manager } = request;
  await using _ = await lock(name);
  checkRequest(request);
  // Neither is a valid name, so neither is ever listed.
  const staging = providerFolder(`.${name}.new`);
  const replaced = providerFolder(`.${name}.old`);
  const tidy = (): Promise<unknown> =>
    Promise.all([staging, replaced].map((path) => rm(path, { recursive: true, force: true })));
  await tidy();
  try {
    const program = join(staging, FILES.manager);
    await makePrivateFolder(dirname(program));
    if ((await unlessMissing(stat(manager)))?.isFile() === false) throw unusableFile(manager, 'it is not a file');
    await readStart(manager, 1);
    await copyFile(manager, program);
    await chmod(program, 0o700);
    const texts = await textsFor(request, await flagsOf(program, manager, signal));
    await refuseExposure(request.allowExposedWebhook);
    if (request.allowExposedWebhook) texts[FILES.consent] = JSON.stringify({ format: RECORD_FORMAT });
    for (const [file, text] of Object.entries(texts)) await writePrivateFile(join(staging, file), text);
    await writeReceipt(staging, [FILES.manager, ...Object.keys(texts)], signal);
    await unlessMissing(rename(providerFolder(name), replaced));
    await rename(staging, providerFolder(name));
  } finally {
    await tidy();
  }
  return (await recordedHash(providerFolder(name), FILES.manager)) ?? '';
}

async function textsFor(
  { name, components, template }: ProviderFiles,
  flags: string[],
): Promise<Record<string, string>> {
  if (!components) return {};
  const file = await readComponents(components, flags);
  const own = template ? await readTemplate(template) : undefined;
  const more = own ? questionsOf(own) : [];
  const questions = [
    ...file.questions,
    ...more.filter(({ variable }) => !file.questions.some((one) => one.variable === variable)),
  ];
  const record = ProviderRecord.parse({ format: RECORD_FORMAT, name, hasTemplate: Boolean(own), flags, questions });
  return {
    [FILES.record]: JSON.stringify(record, undefined, 2),
    [FILES.components]: file.text,
    [FILES.crds]: JSON.stringify(file.crds),
    [FILES.workload]: file.workload,
    ...(own && { [FILES.template]: own.text }),
  };
}

/** Managers differ in what they call the same flag, and each dies of one that it does not know. */
async function flagsOf(program: string, shownAs: string, signal: AbortSignal): Promise<string[]> {
  const folder = dirname(program);
  const env = { ...baseEnvironment(), HOME: folder, KUBECONFIG: join(folder, 'none') };
  const help = await new Promise<string>((resolve) => {
    const options = { env, cwd: folder, signal, timeout: HELP_LIMIT_MS, killSignal: 'SIGKILL' } as const;
    // Go's flag packages print the help and then exit with 2.
    execFile(program, ['--help'], options, (_, out, errors) => resolve(`${out}\n${errors}`)).stdin?.end();
  }).catch(() => '');
  signal.throwIfAborted();
  const flags = [...help.matchAll(/^\s+(?:-\w, )?--?([a-z][\w-]*)/gm)].flatMap(([, flag]) => flag ?? []);
  if (flags.includes('kubeconfig')) return flags;
  throw unusableFile(
    shownAs,
    'it does not run here as a manager, whose --help lists --kubeconfig',
    `Name the provider's manager program, built for ${os.downloads.go}/${CPU.go}.`,
  );
}

/** Refuses while a cluster needs it, since that cluster could then not be deleted. */
export async function removeProvider(name: string): Promise<void> {
  await using _ = await lock(name);
  if (!existsSync(providerFolder(name))) refuse(`No provider named ${name} was added.`, 'Check the name.');
  const users: string[] = [];
  for (const cluster of await clusterNames()) {
    const record = await new ClusterStore(cluster).record().catch(() => undefined);
    if (record?.answers.platform === name) users.push(cluster);
  }
  if (users.length > 0) refuse(`These clusters need the provider ${name}: ${users.join(', ')}.`, 'Delete them first.');
  await rm(providerFolder(name), { recursive: true, force: true });
}
