// The claims that hold the storage of an application's units.
import { hasLabels, labelKeys, operatorSelector } from '../../../shared/models/labels.ts';
import { APPLICATION_LABEL } from '../../../shared/models/records.ts';
import { type KubeObject, VOLUME_CLAIM } from '../../kube/objects.ts';
import type { Model } from '../open-model.ts';

/** `undefined` for a claim that is no one unit's: an operator's, or one that a Deployment's pods share. */
export function unitOfClaim({ metadata: { name } }: KubeObject, application: string): number | undefined {
  const [, start, number] = /^(.+)-(\d+)$/.exec(name) ?? [];
  return start?.endsWith(`-${application}`) ? Number(number) : undefined;
}

/** Not the operator's, which is only a cache. */
export async function listClaims(model: Model, application: string, signal: AbortSignal): Promise<KubeObject[]> {
  const labelSelector = `${APPLICATION_LABEL}=${application},${labelKeys(model.legacyLabels).storage}`;
  const { items } = await model.kube.list({ ...VOLUME_CLAIM, labelSelector }, model.name, signal);
  return items.filter((claim) => !hasLabels(claim, operatorSelector(application, model.legacyLabels)));
}
