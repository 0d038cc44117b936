// Whether Slipway and a cluster have what a charm's `assumes` asks for.
import coerce from 'semver/functions/coerce.js';
import lt from 'semver/functions/lt.js';
import { InputError } from '../../../../shared/common/errors.ts';
import { JUJU_VERSION } from '../../../../shared/common/models/agent-image.ts';
import type { Assumption, CharmInfo } from '../../../../shared/common/models/charm.ts';

/** A name, perhaps with a bound on its version. */
export const FEATURE = /^([a-z][a-z0-9-]*)(?:\s*(>=|<)\s*(\d+(?:\.\d+){0,2})(?:[-.]?[a-z]+\d*)?(?:\.\d+)?)?$/;

interface Provided {
  version: string;
  /** Says who has that version. */
  words: string;
}

/** Only the numbers count: a cloud's `v1.34.0-eks-1` is no pre-release of 1.34. */
function isBelow(version: string, bound: string): boolean {
  const [have, want] = [version, bound].map((text) => coerce(text, { loose: true }));
  return lt(have ?? '0.0.0', want ?? '0.0.0');
}

/** A phrase for each part that does not hold. */
function unmet(assumption: Assumption, features: ReadonlyMap<string, Provided>): string[] {
  if (typeof assumption === 'string') {
    const [, name = '', operator, bound = ''] = FEATURE.exec(assumption) ?? [];
    const provided = features.get(name);
    if (!provided) return [`${assumption} (Slipway has no such feature)`];
    const holds = !operator || isBelow(provided.version, bound) === (operator === '<');
    return holds ? [] : [`${assumption} (${provided.words} ${provided.version})`];
  }
  if ('allOf' in assumption) return assumption.allOf.flatMap((part) => unmet(part, features));
  const choices = assumption.anyOf.map((part) => unmet(part, features).join(' and '));
  return choices.length === 0 || choices.includes('') ? [] : [`one of [${choices.join('; ')}]`];
}

/** `kubernetesVersion` is the API server's, such as `v1.34.3`. */
export function checkAssumes({ name, assumes }: Pick<CharmInfo, 'name' | 'assumes'>, kubernetesVersion: string): void {
  const features = new Map([
    ['juju', { version: JUJU_VERSION, words: 'Slipway acts as Juju' }],
    ['k8s-api', { version: kubernetesVersion, words: 'the cluster runs Kubernetes' }],
  ]);
  const problems = unmet({ allOf: assumes }, features);
  if (problems.length === 0) return;
  throw new InputError('unmet-assumptions', `"${name}" assumes ${problems.join(' and ')}.`, {
    remedy: 'Use a revision of the charm that does not need that.',
  });
}
