import { mkdir } from 'node:fs/promises';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { removeWhole } from '../../../../shared/node/storage/files.ts';
import type { Workshop } from './job.ts';

/** One way to fill a workshop's output, or `false` where that way does not apply. */
export type Source = (() => Promise<void>) | false;

/** Failures that say nothing about the next source. A wrong checksum is never one of them. */
const UNAVAILABLE: SlipwayError['code'][] = ['tool-failed', 'download-failed'];

/** Tries each source in turn. When none can be reached, says what to run instead. */
export async function fromFirstSource(
  what: string,
  sources: readonly Source[],
  remedy: string,
  workshop: Workshop,
): Promise<void> {
  const reasons: string[] = [];
  for (const source of sources) {
    if (!source) continue;
    try {
      return await source();
    } catch (error) {
      if (!(error instanceof SlipwayError && UNAVAILABLE.includes(error.code))) throw error;
      reasons.push(error.message, ...(error.logTail ?? []));
      for (const folder of [workshop.output, workshop.scratch]) await removeWhole(folder);
      await mkdir(workshop.scratch);
    }
  }
  throw new SlipwayError('unavailable', `Could not get ${what}.`, { remedy, logTail: reasons });
}
