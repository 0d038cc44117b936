import { DISK_FULL, SlipwayError } from '../../common/errors.ts';

/** For a program that has failed. Throws if its last lines blame the disk, since no other remedy would help. */
export function throwIfDiskFull(name: string, logTail: string[]): void {
  if (!logTail.some((line) => /no space left on device|disk quota exceeded/i.test(line))) return;
  throw new SlipwayError(DISK_FULL.code, `${name} cannot run: the disk is full.`, { ...DISK_FULL, logTail });
}
