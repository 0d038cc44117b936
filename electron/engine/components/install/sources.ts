import { mkdir } from 'node:fs/promises';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { removeWhole } from '../../../../shared/node/storage/files.ts';
import type { BuildContext } from './job.ts';

/** One way to fill `context.output`, or `false` where that way does not apply. */
export type Source = (() => Promise<void>) | false;

/** After these failures the next source is tried. A wrong checksum is never one of them. */
const UNAVAILABLE: SlipwayError['code'][] = ['tool-failed', 'download-failed'];

/** Tries each source in turn. When none can be reached, says what to run instead. */
export async function fromFirstSource(
  what: string,
  sources: readonly Source[],
  remedy: string,
  context: BuildContext,
): Promise<void> {
  const reasons: string[] = [];
  for (const source of sources) {
    if (!source) continue;
    try {
      return await source();
    } catch (error) {
      if (!(error instanceof SlipwayError && UNAVAILABLE.includes(error.code))) throw error;
      reasons.push(error.message, ...(error.logTail ?? []));
      for (const folder of [context.output, context.scratch]) await removeWhole(folder);
      await mkdir(context.scratch);
    }
  }
  throw new SlipwayError('unavailable', `Could not get ${what}.`, { remedy, logTail: reasons });
}
