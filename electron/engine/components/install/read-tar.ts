import { createReadStream } from 'node:fs';
import { entries } from 'tar';

export interface TarFile {
  mode: number;
  contents: Buffer;
}

/** The regular files of one of our own archives, by their paths. */
export async function filesInTar(file: string): Promise<Map<string, TarFile>> {
  const files = new Map<string, TarFile>();
  for await (const entry of entries(createReadStream(file, { highWaterMark: 1 << 20 }), { strict: true })) {
    if (entry.type !== 'File') continue;
    files.set(entry.path, { mode: entry.mode ?? 0o644, contents: Buffer.from(await entry.arrayBuffer()) });
  }
  return files;
}
