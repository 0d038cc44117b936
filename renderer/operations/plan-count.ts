import { readCount, type CountRange } from '../../shared/common/counts.ts';
import { formatCount } from '../ui/format.ts';

interface CountPlan {
  /** What the field shows. */
  text: string;
  /** Absent when there is nothing to change, or the text is no count. */
  wanted?: number;
  effect?: string;
  mayDelete?: boolean;
  /** How many more hosts it needs than there are spares. */
  lacking?: number;
}

/** What scaling a group of machines to `typed` would do. An untouched field shows the current count. */
export function planCount(
  typed: string | undefined,
  range: CountRange,
  now: { count: number; isSure: boolean },
  /** On the user's own hosts: how many of the group's are free. */
  spares?: number,
): CountPlan {
  const text = typed ?? String(now.count);
  if (typed === undefined && !now.isSure)
    return { text, effect: 'From before the unfinished scale. Type to change it.' };
  const wanted = readCount(text, range);
  if (wanted === undefined) return { text };
  if (!now.isSure) {
    const effect = `Adds or deletes machines until it has ${wanted}.`;
    return { text, wanted, effect, mayDelete: true };
  }
  const added = wanted - now.count;
  if (added === 0) return { text, effect: `It has ${now.count} now.` };
  if (added > 0 && spares !== undefined) {
    const lacking = Math.max(added - spares, 0);
    const need =
      lacking > 0 ? `needs ${formatCount(lacking, 'new host')}` : `takes ${formatCount(added, 'spare host')}`;
    return { text, wanted, effect: `Adds ${formatCount(added, 'machine')}, and ${need}.`, lacking };
  }
  if (added > 0) return { text, wanted, effect: `Adds ${formatCount(added, 'machine')}, which may cost money.` };
  return { text, wanted, effect: `Drains and deletes ${formatCount(-added, 'machine')}.`, mayDelete: true };
}
