import { createHash, randomBytes } from 'node:crypto';
import { createReadStream, createWriteStream, Stats } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { create as createTar } from 'tar';
import { SlipwayError } from '../../shared/errors.ts';
import type { Kube } from './client.ts';
import { execInPod, type Container } from './exec.ts';

export interface CopyRequest extends Container {
  /** A file or a folder. Modes and links are kept, and sockets left out. */
  source: string;
  /** The copy's path, which it replaces. If that is a folder, the copy goes into it under its own name. */
  destination: string;
}

export class CopyError extends SlipwayError {
  readonly exitCode: number;

  constructor(exitCode: number, message: string) {
    super('copy-failed', message, { remedy: 'Check that the pod is running and has free space, then try again.' });
    this.exitCode = exitCode;
  }
}

/** Unpacks beside the destination while it hashes, and renames only if the hash is right. */
const RECEIVE = `set -e
destination=$1 name=$2 expected=$3
if test -d "$destination"; then destination=$destination/$name; fi
stage=$(dirname "$destination")/.copy-$4
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/files"
umask 0
{ tee /dev/fd/3 | sha256sum >"$stage/hash"; } 3>&1 | { tar -xmof - -C "$stage/files" && cat >/dev/null; }
read -r hash _ <"$stage/hash"
if [ "$hash" != "$expected" ]; then echo "what arrived has SHA-256 $hash, not $expected" >&2; exit 1; fi
if test -d "$destination"; then rm -rf "$destination"; fi
mv -f "$stage/files/$name" "$destination"`;

/** The container needs `sh`, `tar` and `sha256sum`. A copy that fails or is aborted leaves nothing there. */
export async function copyToPod(kube: Kube, request: CopyRequest, signal: AbortSignal): Promise<void> {
  const { source, destination, ...container } = request;
  const scratch = await mkdtemp(join(tmpdir(), 'slipway-copy-'));
  try {
    const archive = join(scratch, 'archive.tar');
    const hash = await pack(resolve(source), archive, signal);
    const words = [destination, basename(resolve(source)), hash, randomBytes(6).toString('hex')];
    await using stdin = createReadStream(archive, { highWaterMark: 1 << 18 });
    let complaint = '';
    const onStderr = (chunk: Buffer): unknown => (complaint = (complaint + chunk.toString()).slice(-2000));
    const command = ['sh', '-c', RECEIVE, 'copy', ...words];
    const code = await execInPod(kube, { ...container, command, stdin, onStderr }, signal);
    if (code === 0) return;
    const why = complaint.trim() || `exit status ${code}`;
    throw new CopyError(code, `Cannot copy ${source} to ${destination} in pod ${request.pod}: ${why}`);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Into a file, because the hash goes ahead of the contents. */
async function pack(source: string, archive: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  // Unless it is strict, tar only warns of a file that has gone or changed.
  const options = { cwd: dirname(source), maxReadSize: 1 << 20, strict: true, filter: isCopyable };
  async function* hashed(): AsyncGenerator<Buffer> {
    for await (const chunk of createTar(options, [`./${basename(source)}`])) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await pipeline(hashed, createWriteStream(archive, { highWaterMark: 1 << 20 }), { signal });
  return hash.digest('hex');
}

function isCopyable(_path: string, found: unknown): boolean {
  return found instanceof Stats && (found.isFile() || found.isDirectory() || found.isSymbolicLink());
}
