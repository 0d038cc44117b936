// The charm archives on the model operator's volume, each named by its SHA-256.
import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { open, readdir, rename, rm, stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod/mini';
import { codeOf } from '../../shared/common/errors.ts';
import { MAX_FILE_BYTES } from '../../shared/node/juju/charm-entries.ts';
import { atMost, HttpError, sendJson } from './http.ts';

/** An archive arrives before the record that names it. */
const GRACE_MS = 10 * 60_000;
const OUR_FILES = /\.(charm|part)$/;

const PruneRequest = z.object({ keep: z.array(z.string()) });

const archiveIn = (folder: string, sha256: string): string => join(folder, `${sha256}.charm`);

export async function sendArchive(folder: string, sha256: string, response: ServerResponse): Promise<void> {
  await using file = await open(archiveIn(folder, sha256)).catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT' ? new HttpError(404, `There is no archive ${sha256}.`) : error;
  });
  response.writeHead(200, { 'content-type': 'application/zip', 'content-length': (await file.stat()).size });
  await pipeline(file.createReadStream({ autoClose: false }), response);
}

/** The archive appears whole, synced and with the right hash, or not at all. */
export async function receiveArchive(
  folder: string,
  sha256: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const partial = join(folder, `${randomUUID()}.part`);
  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<Buffer> {
    for await (const chunk of atMost(request, MAX_FILE_BYTES)) {
      hash.update(chunk);
      yield chunk;
    }
  }
  try {
    await pipeline(hashed(), createWriteStream(partial, { flush: true }));
    const found = hash.digest('hex');
    if (found !== sha256) throw new HttpError(400, `What arrived has the SHA-256 ${found}, not ${sha256}.`);
    await rename(partial, archiveIn(folder, sha256));
  } catch (error) {
    throw codeOf(error) === 'ENOSPC' ? new HttpError(507, 'The volume for charms is full.') : error;
  } finally {
    await rm(partial, { force: true });
  }
  sendJson(response, { sha256 });
}

export async function pruneArchives(folder: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { keep } = await text(atMost(request, 1024 * 1024))
    .then((body) => PruneRequest.parse(JSON.parse(body)))
    .catch(() => Promise.reject(new HttpError(400, 'Name the archives to keep.')));
  const kept = new Set(keep.map((sha256) => `${sha256}.charm`));
  const removed: string[] = [];
  for (const name of await readdir(folder)) {
    if (!OUR_FILES.test(name) || kept.has(name)) continue;
    const found = await stat(join(folder, name)).catch(() => undefined);
    if (!found || Date.now() - found.mtimeMs < GRACE_MS) continue;
    await rm(join(folder, name), { force: true });
    removed.push(name);
  }
  sendJson(response, { removed });
}
