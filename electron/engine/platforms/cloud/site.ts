// Keeps a cluster's pod and Service networks clear of the addresses that its machines have or must reach.
import { isIPv4 } from 'node:net';
import type { FieldProblem } from '../../../../shared/common/answers.ts';
import { isRange, overlap } from '../ranges.ts';
import type { SiteRange } from '../account.ts';

/** `spares` take the place of a default that the site uses. There is one in each block of private addresses. */
const NETWORKS = {
  POD_CIDR: { noun: 'pod network', spares: ['10.244.0.0/16', '172.20.0.0/16', '192.168.0.0/16', '100.64.0.0/16'] },
  SERVICE_CIDR: { noun: 'Service network', spares: ['172.21.0.0/16', '10.96.0.0/16', '100.65.0.0/16'] },
};

/** The id of the check that says which default ranges were replaced. */
export const RANGES_CHECK = 'network-ranges';

export type RangeVariable = keyof typeof NETWORKS;
export type Ranges = Partial<Record<RangeVariable, string>>;

export interface Fit {
  /** The default ranges that were replaced, with their new values. */
  moved: Ranges;
  problems: FieldProblem[];
}

/** A host name, or an answer that is not valid, overlaps nothing. */
function overlaps(range: string | undefined, at: string | undefined): boolean {
  const other = at && isIPv4(at) ? `${at}/32` : at;
  return isRange(range) && isRange(other) && overlap(range, other);
}

/** Only a range that `isDefault` may be moved. */
export function fitRanges(
  ranges: Ranges,
  isDefault: (variable: RangeVariable) => boolean,
  site: readonly SiteRange[],
): Fit {
  const fit: Fit = { moved: {}, problems: [] };
  const variables = Object.keys(NETWORKS) as RangeVariable[];
  for (const variable of variables) {
    const clash = site.find(({ at }) => overlaps(ranges[variable], at));
    if (!clash) continue;
    const { noun, spares } = NETWORKS[variable];
    const others = variables.filter((one) => one !== variable).map((one) => fit.moved[one] ?? ranges[one]);
    const taken = [...site.map(({ at }) => at), ...others];
    const spare = spares.find((one) => !taken.some((at) => overlaps(one, at)));
    if (spare && isDefault(variable)) fit.moved[variable] = spare;
    else {
      const advice = `Use a range that your site does not${spare ? `, such as ${spare}` : ''}.`;
      const message = `The ${noun}, ${ranges[variable]}, overlaps ${clash.what}, ${clash.at}. ${advice}`;
      fit.problems.push({ field: `variables.${variable}`, message });
    }
  }
  return fit;
}

/** One range, or none if its answer was left out. */
export function siteRange(what: string, at: string | undefined): SiteRange[] {
  return at ? [{ what, at }] : [];
}
