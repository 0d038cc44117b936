// Which of the host's user and group ids a node's ids stand for.
import { userInfo } from 'node:os';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { isRoot } from '../../../../../shared/node/os/index.ts';
import { readProc } from '../../../../../shared/node/os/proc.ts';
import { readIfPresent } from '../../../../../shared/node/storage/files.ts';

/** The id inside, the id on the host, and how many follow. */
export type IdRange = [inside: number, outside: number, count: number];

export interface IdMaps {
  uid: IdRange[];
  gid: IdRange[];
}

/** Images use ids up to 65534, `nobody`. */
const IDS_NEEDED = 65_536;

/**
 * When Slipway runs as root, the node's root is this id and not the host's, or kubelet and any privileged pod
 * could change the host's kernel settings. It lies in the range that systemd leaves to containers.
 */
export const ROOTS_STAND_IN = 0x6f00_0000;

function rowsOf(text: string, separator: string | RegExp): string[][] {
  return text.split('\n').map((line) => line.trim().split(separator));
}

/** The ranges of /etc/subuid or /etc/subgid that belong to one of `owners`, laid out from id 1. */
export function subordinateRanges(text: string, owners: readonly string[]): IdRange[] {
  const ranges: IdRange[] = [];
  let next = 1;
  for (const [owner = '', start = '', count = ''] of rowsOf(text, ':')) {
    if (!owners.includes(owner) || !/^\d+$/.test(start) || !/^\d+$/.test(count)) continue;
    const taken = Math.min(Number(count), IDS_NEEDED - next);
    const repeats = ranges.some(
      ([, outside, length]) => Number(start) < outside + length && outside < Number(start) + taken,
    );
    if (taken === 0 || repeats) continue;
    ranges.push([next, Number(start), taken]);
    next += taken;
  }
  return next === IDS_NEEDED ? ranges : [];
}

export const GRANT_IDS_COMMAND = 'sudo usermod --add-subuids 1000000-1065535 --add-subgids 1000000-1065535 "$USER"';

function userName(): string[] {
  try {
    return [userInfo().username];
  } catch {
    return [];
  }
}

export async function idMaps(): Promise<IdMaps> {
  if (isRoot()) return rootMaps();
  const [uid, gid] = [process.getuid?.() ?? -1, process.getgid?.() ?? -1];
  const rangesIn = async (file: string): Promise<IdRange[]> => {
    const ranges = subordinateRanges((await readIfPresent(file)) ?? '', [...userName(), String(uid)]);
    if (ranges.length > 0) return ranges;
    throw new SlipwayError(
      'no-subordinate-ids',
      `${file} gives your user fewer than the ${IDS_NEEDED} subordinate ids that pods need.`,
      {
        remedy: 'Ask for a range that no other user has in /etc/subuid and /etc/subgid.',
      },
    );
  };
  return {
    uid: [[0, uid, 1], ...(await rangesIn('/etc/subuid'))],
    gid: [[0, gid, 1], ...(await rangesIn('/etc/subgid'))],
  };
}

function rootMaps(): IdMaps {
  const covers = ([start, , count]: string[]): boolean =>
    Number(start) <= ROOTS_STAND_IN && Number(start) + Number(count) >= ROOTS_STAND_IN + IDS_NEEDED;
  if (!rowsOf(readProc('self/uid_map') ?? '', /\s+/).some(covers)) {
    throw new SlipwayError(
      'no-spare-ids',
      'Slipway runs as root of a container that has no spare user ids for a node.',
      {
        remedy: 'Run it outside the container.',
      },
    );
  }
  return { uid: [[0, ROOTS_STAND_IN, IDS_NEEDED]], gid: [[0, ROOTS_STAND_IN, IDS_NEEDED]] };
}
