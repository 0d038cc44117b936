// Makes the archive that an operator downloads.
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type ArchiveEntry, openCharmArchive } from '../../../../shared/node/juju/charm-archive.ts';
import { pythonFor } from '../../../../shared/common/models/bases.ts';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import { ENTRY_POINT } from '../../../../shared/node/juju/charm-entries.ts';
import { sha256OfFile } from '../../components/hash.ts';
import { toKubeYaml } from '../../../../shared/node/yaml/write.ts';
import { makeScratch } from '../../../../shared/node/storage/scratch.ts';
import { CHARM_SCRATCH } from '../../paths/folders.ts';
import { MAX_YAML_BYTES, valueAt } from './charm-yaml.ts';
import { folderEntries } from './folder-entries.ts';
import { installLibraries } from './libraries.ts';
import { libraryList } from './library-list.ts';
import { type CharmFiles, openCharm } from './open-charm.ts';
import { describeFiles, type ReadCharm } from './read-charm.ts';
import { textEntry, writeArchive } from './write-archive.ts';

const MAX_SCRIPT_BYTES = 1024 * 1024;
const DISPATCH = `#!/bin/sh
JUJU_DISPATCH_PATH="\${JUJU_DISPATCH_PATH:-$0}" PYTHONPATH=lib:venv exec python3 ./src/charm.py
`;

export interface PackedCharm extends AsyncDisposable {
  info: CharmInfo;
  archive: string;
  sha256: string;
}

/** `ops` reads these three files itself, as UTF-8, and never charmcraft.yaml. */
async function yamlFiles(files: CharmFiles, { sections }: ReadCharm): Promise<ArchiveEntry[]> {
  const made: ArchiveEntry[] = [];
  for (const [name, section] of Object.entries(sections)) {
    const own = files.file(name);
    const text = await files.text(name, MAX_YAML_BYTES);
    if (own && text !== undefined) {
      if (!Buffer.from(text).equals(await buffer(own.content()))) made.push(textEntry(name, text));
    } else if (section) {
      const contents = valueAt(section.file.typed, section.path) as Record<string, unknown>;
      const { config, actions, parts, type, ...metadata } = contents;
      made.push(textEntry(name, toKubeYaml(section.path.length > 0 ? contents : metadata)));
    }
  }
  return made;
}

/** Strips a BOM and CRLF from entry points saved on Windows, since Linux could not read their `#!` line. */
async function repairedScripts(files: CharmFiles): Promise<ArchiveEntry[]> {
  const made: ArchiveEntry[] = [];
  for (const { path, type, size, content } of files.entries.values()) {
    if (type !== 'file' || !ENTRY_POINT.test(path) || size > MAX_SCRIPT_BYTES) continue;
    const text = (await buffer(content())).toString();
    if (/^(\uFEFF#!|#![^\n]*\r\n)/.test(text))
      made.push(textEntry(path, text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'), 0o755));
  }
  return made;
}

/** What charmcraft would add to a source tree. */
async function buildProducts(files: CharmFiles, info: CharmInfo, signal: AbortSignal): Promise<ArchiveEntry[]> {
  if (files.file('dispatch')) return [];
  const dispatch =
    files.file('src/charm.py') && !files.hasFolder('hooks') ? [textEntry('dispatch', DISPATCH, 0o755)] : [];
  const folder = await sourceLibraries(files, info, signal);
  const libraries = folder ? await folderEntries(folder, ['bin']) : [];
  return [...dispatch, ...libraries.map((entry) => ({ ...entry, path: `venv/${entry.path}` }))];
}

/** The folder in the cache that becomes a source tree's `venv`, if it needs one. */
export async function sourceLibraries(
  files: CharmFiles,
  info: CharmInfo,
  signal: AbortSignal,
): Promise<string | undefined> {
  const list = files.file('src/charm.py') && !files.hasFolder('venv') && (await libraryList(files));
  return list ? installLibraries(list, pythonFor(info), signal) : undefined;
}

async function readThrough(files: CharmFiles, signal: AbortSignal): Promise<void> {
  for (const entry of files.entries.values())
    if (entry.type === 'file') for await (const _ of entry.content()) signal.throwIfAborted();
}

/** Reads every byte, so a corrupt archive is refused here. An archive that needs no change is used as it is. */
export async function packCharm(path: string, signal: AbortSignal): Promise<PackedCharm> {
  using files = await openCharm(path);
  const charm = await describeFiles(files);
  const made = [
    ...(await yamlFiles(files, charm)),
    ...(await repairedScripts(files)),
    ...(await buildProducts(files, charm.info, signal)),
  ];
  await using stack = new AsyncDisposableStack();
  let archive = made.length === 0 ? files.archive : undefined;
  if (archive) await readThrough(files, signal);
  else {
    const scratch = await makeScratch(tmpdir(), CHARM_SCRATCH);
    stack.defer(() => rm(scratch, { recursive: true, force: true }));
    archive = join(scratch, `${charm.info.name}.charm`);
    const entries = new Map([...files.entries, ...made.map((entry) => [entry.path, entry] as const)]);
    await writeArchive([...entries.values()], archive, signal);
    // The operator opens the archive the same way, so whatever it would refuse is refused now.
    using _ = await openCharmArchive(archive);
  }
  const sha256 = await sha256OfFile(archive, signal);
  const owned = stack.move();
  return {
    info: charm.info,
    archive,
    sha256,
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
