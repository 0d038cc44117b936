import { createHash, randomBytes, type Hash } from 'node:crypto';
import { Stats } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { create as createTar } from 'tar';
import { SlipwayError } from '../../../common/errors.ts';
import type { Kube } from '../client.ts';
import { execInPod, type Container, type ExecRequest } from './exec.ts';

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

const CLEANUP_LIMIT_MS = 5000;
/** Tar gives each header and padding by itself, and a message costs much the same whatever its size. */
const BATCH_BYTES = 1 << 19;

const PLACES = `set -e
destination=$1 name=$2
if test -d "$destination"; then destination=$destination/$name; fi
stage=$(dirname "$destination")/.copy-$3`;

/** Unpacks beside the destination while it hashes. It reads all of its input even after a failure: see `stdin`. */
const RECEIVE = `${PLACES}
trap '[ $? = 0 ] || { cat >/dev/null; rm -rf "$stage"; }' EXIT
mkdir -p "$stage/files"
umask 0
{ tee /dev/fd/3 | sha256sum >"$stage/hash"; } 3>&1 | { tar -xmof - -C "$stage/files" && cat >/dev/null; }`;

/** A step of its own, because the hash is known only once everything has been sent. */
const ACCEPT = `${PLACES}
read -r hash _ <"$stage/hash"
if [ "$hash" != "$4" ]; then echo "what arrived has SHA-256 $hash, not $4" >&2; exit 1; fi
if test -d "$destination"; then rm -rf "$destination"; fi
mv -f "$stage/files/$name" "$destination"
rm -rf "$stage"`;

const DISCARD = `${PLACES}
rm -rf "$stage"`;

/** The container needs `sh`, `tar` and `sha256sum`. A copy that fails or is aborted leaves the destination as it was. */
export async function copyToPod(kube: Kube, request: CopyRequest, signal: AbortSignal): Promise<void> {
  const { source, destination, ...container } = request;
  const places = [destination, basename(resolve(source)), randomBytes(6).toString('hex')];
  const shell = (script: string, ...more: string[]): ExecRequest => ({
    ...container,
    command: ['sh', '-c', script, 'copy', ...places, ...more],
  });
  async function step(exec: ExecRequest): Promise<void> {
    let stderr = '';
    const onStderr = (chunk: Buffer): unknown => (stderr = (stderr + chunk.toString()).slice(-2000));
    const code = await execInPod(kube, { ...exec, onStderr }, signal);
    if (code === 0) return;
    const why = stderr.trim() || `exit status ${code}`;
    throw new CopyError(code, `Cannot copy ${source} to ${destination} in pod ${request.pod}: ${why}`);
  }

  const hash = createHash('sha256');
  try {
    await step({ ...shell(RECEIVE), stdin: packed(resolve(source), hash) });
    await step(shell(ACCEPT, hash.digest('hex')));
  } catch (error) {
    await execInPod(kube, shell(DISCARD), AbortSignal.timeout(CLEANUP_LIMIT_MS)).catch(() => undefined);
    throw error;
  }
}

async function* packed(source: string, hash: Hash): AsyncGenerator<Uint8Array> {
  // Unless it is strict, tar only warns of a file that has gone or changed.
  const options = { cwd: dirname(source), maxReadSize: 1 << 20, strict: true, filter: isCopyable };
  let batch: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of createTar(options, [`./${basename(source)}`])) {
    hash.update(chunk);
    batch.push(chunk);
    bytes += chunk.length;
    if (bytes < BATCH_BYTES) continue;
    yield Buffer.concat(batch);
    [batch, bytes] = [[], 0];
  }
  yield Buffer.concat(batch);
}

function isCopyable(_path: string, found: unknown): boolean {
  return found instanceof Stats && (found.isFile() || found.isDirectory() || found.isSymbolicLink());
}
