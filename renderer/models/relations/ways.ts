// The ways in which two applications could still be related.
import { type Failure, toFailure } from '../../../shared/common/errors.ts';
import {
  checkLimits,
  choosePairing,
  isSamePairing,
  type Pairing,
  pairings,
  type Relatable,
} from '../../../shared/common/models/endpoints.ts';
import type { RelationView } from '../../../shared/common/models/relations.ts';
import type { ApplicationView } from '../../../shared/common/models/views.ts';

export interface Ways {
  open: Pairing[];
  /** Why `open` is empty. */
  obstacle?: Pick<Failure, 'message' | 'remedy'>;
}

const isRelatable = ({ wanted }: ApplicationView): boolean => wanted !== undefined && !wanted.dying;

function relatable({ name, wanted }: ApplicationView): Relatable {
  return { application: name, endpoints: wanted?.charm.relations ?? {} };
}

function refusalOf(check: () => unknown): Failure | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    return toFailure(error);
  }
}

export function waysBetween(one: ApplicationView, other: ApplicationView, existing: readonly RelationView[]): Ways {
  const unfit = [one, other].find((application) => !isRelatable(application));
  if (unfit) {
    const why = unfit.wanted ? 'is being removed' : 'is not one that Slipway operates';
    return { open: [], obstacle: { message: `${unfit.name} ${why}.`, remedy: 'Pick another application.' } };
  }
  const sides = [relatable(one), relatable(other)] as const;
  const all = pairings(...sides);
  if (all.length === 0) return { open: [], obstacle: refusalOf(() => choosePairing(...sides)) };

  const unused = all.filter((pairing) => !existing.some((relation) => isSamePairing(relation, pairing)));
  const limits = unused.map((pairing) => refusalOf(() => checkLimits(pairing, sides, existing)));
  const open = unused.filter((_pairing, index) => !limits[index]);
  if (open.length > 0) return { open };
  const [limit] = limits;
  return {
    open,
    obstacle: limit
      ? { message: limit.message, remedy: 'Remove one of its relations first.' }
      : { message: `${one.name} and ${other.name} are already related.`, remedy: 'No other endpoints of theirs fit.' },
  };
}
