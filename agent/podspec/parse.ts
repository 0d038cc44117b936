import type { CharmInfo } from '../../shared/common/models/charm.ts';
import { type Fields, isFields } from '../../shared/common/maps.ts';
import { conflictsIn } from './conflicts.ts';
import { fromUnversioned, fromVersion2 } from './older-versions.ts';
import { describeIssue, invalidSpec } from './problems.ts';
import { readFields } from './read-yaml.ts';
import { PodSpec } from './schema.ts';
import { requireTrust } from './trust.ts';

export type { PodSpec };

/** Maps are merged; for any other value the second wins. */
function merged(first: unknown, second: unknown): unknown {
  if (!isFields(first) || !isFields(second)) return second;
  const joined = Object.entries(second).map(([key, value]) => [key, merged(first[key], value)]);
  return { ...first, ...Object.fromEntries(joined) };
}

function asVersion3(fields: Fields): Fields {
  if (fields.version === 3) return fields;
  if (fields.version === 2) return fromVersion2(fields);
  if (fields.version === undefined) return fromUnversioned(fields);
  throw invalidSpec('version must be 3 or 2, or be left out');
}

/** The two files of `pod-spec-set` as one spec of version 3, whichever version they are. */
export function parsePodSpec(
  specYaml: string,
  k8sResourcesYaml: string | undefined,
  { charm, trust }: { charm: CharmInfo; trust: boolean },
): PodSpec {
  if (charm.deployment.mode === 'operator')
    throw invalidSpec('a charm with deployment.mode "operator" has no workload');
  const fields = merged(readFields(specYaml, 'the spec'), readFields(k8sResourcesYaml ?? '', 'the k8s-resources file'));
  const parsed = PodSpec.safeParse(asVersion3(fields as Fields), { reportInput: true });
  if (!parsed.success) throw invalidSpec(...parsed.error.issues.slice(0, 1000).flatMap((one) => describeIssue(one)));
  const conflicts = conflictsIn(parsed.data, charm);
  if (conflicts.length > 0) throw invalidSpec(...conflicts.slice(0, 1000));
  requireTrust(parsed.data, trust);
  return parsed.data;
}
