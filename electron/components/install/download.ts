import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf, SlipwayError } from '../../../shared/errors.ts';
import { runCommand } from './command.ts';
import type { Job, Workshop } from './job.ts';

/** A file among upstream's own release downloads. */
export type Release = { url: string } & (
  | { sha256: string }
  /** Holds the file's SHA-256 alone, or lines of `HASH  NAME`. */
  | { checksumUrl: string }
);

const MEGABYTE = 1e6;

/** Saves a release file, and fails unless it has its published checksum. */
export async function download(release: Release, path: string, job: Job): Promise<void> {
  const name = basename(release.url);
  job.report({ activity: `downloading ${name}` });
  const expected =
    'sha256' in release
      ? release.sha256
      : publishedChecksum(await get(release.checksumUrl, job, (response) => response.text()), name);
  const actual = await get(release.url, job, (response) => save(response, path, name, job));
  if (actual !== expected) {
    const published = expected ? `upstream publishes ${expected}` : 'upstream publishes none for it';
    throw new SlipwayError('checksum-mismatch', `${name} arrived with SHA-256 ${actual}, but ${published}.`, {
      remedy: 'Run `npm run setup` again. If this repeats, a proxy or mirror is changing the download.',
    });
  }
}

/** Downloads an archive and unpacks it as the workshop's output, without its leading folders. */
export async function downloadArchive(release: Release, leadingFolders: number, workshop: Workshop): Promise<void> {
  const archive = join(workshop.scratch, basename(release.url));
  await download(release, archive, workshop);
  await mkdir(workshop.output, { recursive: true });
  // The system's tar, because this also runs under the old Node that set-up starts from.
  await runCommand(
    'tar',
    ['-xf', archive, '-C', workshop.output, '--no-same-owner', `--strip-components=${leadingFolders}`],
    {
      signal: workshop.signal,
      remedy: 'Check that tar is installed and that the disk has room, then run `npm run setup` again.',
    },
  );
}

function publishedChecksum(checksums: string, name: string): string | undefined {
  const lines = checksums
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+\*?/));
  return lines.find(([, file]) => file === name || (file === undefined && lines.length === 1))?.[0]?.toLowerCase();
}

async function get<Result>(url: string, job: Job, read: (response: Response) => Promise<Result>): Promise<Result> {
  const mirror = process.env.SLIPWAY_DOWNLOAD_MIRROR?.replace(/\/$/, '');
  const address = mirror ? url.replace('https:/', mirror) : url;
  try {
    const response = await fetch(address, { signal: job.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await read(response);
  } catch (error) {
    job.signal.throwIfAborted();
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new SlipwayError(
      'download-failed',
      `Could not download ${url}${mirror ? ' from the mirror' : ''}: ${reason}.`,
      {
        cause: error,
        remedy: 'Check the network connection, then run `npm run setup` again.',
      },
    );
  }
}

async function save(response: Response, path: string, name: string, job: Job): Promise<string> {
  const total = Math.round(Number(response.headers.get('content-length')) / MEGABYTE) || undefined;
  const hash = createHash('sha256');
  let received = 0;
  async function* measured(): AsyncGenerator<Uint8Array> {
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      received += chunk.length;
      job.report({ activity: `downloading ${name}`, done: Math.round(received / MEGABYTE), total, unit: 'MB' });
      yield chunk;
    }
  }
  await pipeline(measured, createWriteStream(path));
  return hash.digest('hex');
}
