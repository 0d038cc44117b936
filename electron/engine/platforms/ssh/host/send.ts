// Sending files to a host. Each is named by its hash there, and has that name only once the hash has been checked.
import { randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { ScriptError } from './failures.ts';
import { ownerGuard, STORE_FOLDER } from './record.ts';
import { type Report, script, sh } from './script.ts';
import type { SshHost } from './ssh-host.ts';

const HASH_MISMATCH = 94;

export interface Blob {
  source: string;
  sha256: string;
  mode: number;
}

export const storedPath = ({ sha256 }: { sha256: string }): string => `${STORE_FOLDER}/${sha256}`;

/** Lists the whole files, and those that a cut has left in a `part.*` folder. */
export const READ_STORE = sh`[ ! -d ${STORE_FOLDER} ] || find ${STORE_FOLDER} -type f -printf 'stored %P %s\n'`;

interface Missing extends Blob {
  size: number;
  /** The start of it that the host has. */
  part: { path: string; size: number } | undefined;
}

async function missingOf(blobs: readonly Blob[], report: Report): Promise<Missing[]> {
  const stored = report.rows('stored').map(([path = '', size]) => ({ path, size: Number(size) }));
  const distinct = [...new Map(blobs.map((blob) => [blob.sha256, blob])).values()];
  const sized = await Promise.all(distinct.map(async (blob) => ({ ...blob, size: (await stat(blob.source)).size })));
  return sized.flatMap((blob) => {
    const copies = stored.filter(({ path, size }) => posix.basename(path) === blob.sha256 && size <= blob.size);
    // A power cut can leave a checked file short.
    if (copies.some(({ path, size }) => path === blob.sha256 && size === blob.size)) return [];
    return [{ ...blob, part: copies.find(({ path }) => path.startsWith('part.')) }];
  });
}

/**
 * A session that was cut may hang on with its file open, and even add to it. So each has folders of its own, and takes
 * over a part by copying it.
 */
const RECEIVE_FUNCTIONS = sh`
mkdir -p ${STORE_FOLDER}; cd ${STORE_FOLDER}
take_over() { head -c "$2" "$1" >"$folder/\${1##*/}"; rm "$1"; rmdir "\${1%/*}" 2>/dev/null || true; }
receive() {
  dd of="$folder/$1" bs=1M count="$2" iflag=count_bytes,fullblock oflag=append conv=notrunc status=none
}
check() {
  bad=$(cd "$folder"; sha256sum -- * | awk '$1 != $2 { print $2 }')
  [ -z "$bad" ] || { (cd "$folder"; rm $bad); exit ${HASH_MISMATCH}; }
  mv -f "$folder"/* .; rmdir "$folder"
  echo "arrived $1"
}
checks=`;

/** The last of the batch is measured, since a cut looks to `dd` like the end of its input. */
function receiveBatch(batch: readonly Missing[], index: number, session: string): string {
  const last = batch.findLast(({ size, part }) => size > (part?.size ?? 0));
  const modes = Map.groupBy(batch, ({ mode }) => mode.toString(8));
  return script(
    sh`folder=part.${session}.${index}; mkdir -m 700 "$folder"`,
    ...batch.map(({ part }) => part && sh`take_over ${part.path} ${part.size}`),
    ...batch.map(({ sha256, size, part }) => sh`receive ${sha256} ${size - (part?.size ?? 0)}`),
    last &&
      sh`[ "$(stat -c %s "$folder"/${last.sha256})" = ${last.size} ] || { echo 'The input ended early.' >&2; exit 1; }`,
    ...[...modes].map(([mode, blobs]) => sh`(cd "$folder"; chmod ${mode} ${blobs.map(({ sha256 }) => sha256)})`),
    sh`check ${index} & checks="$checks $!"`,
  );
}

export interface Sending {
  owner: string;
  /** What READ_STORE printed. */
  report: Report;
  /** Hears the index of each batch once all of it is on the host and checked. */
  onArrived: (index: number) => void;
  signal: AbortSignal;
}

/** Sends what the host lacks of the batches, in one stream. A batch is checked while the next is on its way. */
export async function sendBatches(
  host: SshHost,
  batches: readonly (readonly Blob[])[],
  sending: Sending,
): Promise<void> {
  const { owner, report, onArrived, signal } = sending;
  const missing = await Promise.all(batches.map((batch) => missingOf(batch, report)));
  for (const [index, batch] of missing.entries()) if (batch.length === 0) onArrived(index);
  const all = missing.flat();
  if (all.length === 0) return;

  async function* input(): AsyncGenerator<Buffer> {
    for (const { source, size, part } of all) {
      const start = part?.size ?? 0;
      if (start < size) yield* createReadStream(source, { start, end: size - 1, highWaterMark: 1 << 20 });
    }
  }
  function onLine(line: string): void {
    const index = /^arrived (\d+)$/.exec(line)?.[1];
    if (index) onArrived(Number(index));
    else host.log(line);
  }
  const session = randomBytes(6).toString('hex');
  const receiver = script(
    ownerGuard(owner),
    RECEIVE_FUNCTIONS,
    ...missing.map((batch, index) => batch.length > 0 && receiveBatch(batch, index, session)),
    sh`for pid in $checks; do wait "$pid"; done`,
  );
  const bytes = all.reduce((sum, { size, part }) => sum + size - (part?.size ?? 0), 0);
  host.log(
    `Sending ${(bytes / 2 ** 20).toFixed(1)} MB${all.some(({ part }) => part) ? ', the rest of an earlier send' : ''}.`,
  );
  try {
    await host.run(receiver, { signal, input: input(), onLine, what: 'store the programs and images' });
  } catch (error) {
    if (!(error instanceof ScriptError) || error.exitCode !== HASH_MISMATCH) throw error;
    throw new SlipwayError(
      'checksum-mismatch',
      `A file arrived on ${host.address} with the wrong hash, and was removed.`,
      {
        remedy:
          'Try again. If it happens again, run `slipway components list` to find a damaged component, and check the host’s disk and memory.',
      },
    );
  }
}
