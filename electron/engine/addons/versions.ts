import coerce from 'semver/functions/coerce.js';
import type { Answers } from '../../../shared/common/answers.ts';

/** An add-on's tags, by the minor version of Kubernetes that each was made for. */
export type Releases = Readonly<Record<number, string>>;

export const minorOf = (version: string): number => coerce(version)?.minor ?? 0;

/** The newest that is not ahead of the cluster, as Kubernetes' skew policy asks, or else the oldest. */
export function releaseFor(releases: Releases, { kubernetesVersion }: Pick<Answers, 'kubernetesVersion'>): string {
  const all = Object.entries(releases);
  const [, tag = ''] = all.findLast(([minor]) => Number(minor) <= minorOf(kubernetesVersion)) ?? all[0] ?? [];
  return tag;
}
