import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { messageOf, SlipwayError } from '../../../../shared/common/errors.ts';
import { type HttpRequest, type StreamedResponse, withResponse } from '../../../../shared/node/http/http.ts';
import { runCommand } from './command.ts';
import type { Job, BuildContext } from './job.ts';

/** A file among upstream's own release downloads. */
export type Release = { url: string } & (
  | { sha256: string }
  /** Holds the file's SHA-256 alone, or lines of `HASH  NAME`. */
  | { checksumUrl: string }
);

const MEGABYTE = 1e6;
const LARGE_FILE = { maxBytes: 2 * 1024 ** 3, isBulk: true };
const unreachable = {
  code: 'download-failed',
  remedy: 'Check the network connection, and HTTPS_PROXY and NO_PROXY, then try again.',
} as const;

/** Saves a release file, and fails unless it has its published checksum. */
export async function download(release: Release, path: string, job: Job): Promise<void> {
  const name = basename(release.url);
  job.report({ activity: `downloading ${name}` });
  const expected =
    'sha256' in release
      ? release.sha256
      : publishedChecksum(await get(release.checksumUrl, job, ({ body }) => text(body)), name);
  const actual = await get(release.url, job, (response) => save(response, path, name, job), LARGE_FILE);
  if (actual !== expected) {
    const published = expected ? `upstream publishes ${expected}` : 'upstream publishes none for it';
    throw new SlipwayError('checksum-mismatch', `${name} arrived with SHA-256 ${actual}, but ${published}.`, {
      remedy: 'Try again. If this repeats, a proxy or mirror is changing the download.',
    });
  }
}

/** Downloads an archive and unpacks it as `context.output`, without its leading folders. */
export async function downloadArchive(release: Release, leadingFolders: number, context: BuildContext): Promise<void> {
  const archive = join(context.scratch, basename(release.url));
  await download(release, archive, context);
  await mkdir(context.output, { recursive: true });
  // The system's tar, which on Windows also reads zip, the form that Node and Go come in there.
  await runCommand(
    'tar',
    ['-xf', archive, '-C', context.output, '--no-same-owner', `--strip-components=${leadingFolders}`],
    {
      signal: context.signal,
      remedy: 'Check that tar is installed and that the disk has room, then try again.',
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

async function get<Result>(
  url: string,
  { signal }: Job,
  read: (response: StreamedResponse) => Promise<Result>,
  limits: Pick<HttpRequest, 'maxBytes' | 'isBulk'> = {},
): Promise<Result> {
  const mirror = process.env.SLIPWAY_DOWNLOAD_MIRROR?.replace(/\/$/, '');
  try {
    const address = new URL(mirror ? url.replace('https:/', mirror) : url);
    return await withResponse(address, { ...limits, followsRedirects: true, unreachable, signal }, (response) => {
      if (response.status !== 200) throw new Error(`The server answered ${response.status}.`);
      return read(response);
    });
  } catch (cause) {
    signal.throwIfAborted();
    const message = `Could not download ${url}${mirror ? ' from the mirror' : ''}. ${messageOf(cause)}`;
    const { remedy } = cause instanceof SlipwayError ? cause : unreachable;
    throw new SlipwayError(unreachable.code, message, { cause, remedy });
  }
}

async function save({ headers, body }: StreamedResponse, path: string, name: string, job: Job): Promise<string> {
  const total = Math.round(Number(headers['content-length']) / MEGABYTE) || undefined;
  const hash = createHash('sha256');
  let received = 0;
  async function* measured(): AsyncGenerator<Uint8Array> {
    for await (const chunk of body) {
      hash.update(chunk);
      received += chunk.length;
      job.report({ activity: `downloading ${name}`, done: Math.round(received / MEGABYTE), total, unit: 'MB' });
      yield chunk;
    }
  }
  await pipeline(measured, createWriteStream(path));
  return hash.digest('hex');
}
