// A unit's token exists only in its pod. The pod's annotation holds its hash, so the operator keeps nothing,
// a new operator knows every token, and a token ends with its pod.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Kube } from '../../shared/node/kube/client.ts';
import type { Pod } from '../../shared/node/kube/workloads.ts';

const TOKEN_ANNOTATION = 'slipway.io/token-sha256';
const UNCONFIRMED_KEPT = 5;

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

export function hashOfToken(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

export function matchesHash(token: string, hash: string): boolean {
  const [given, known] = [Buffer.from(hashOfToken(token)), Buffer.from(hash)];
  return given.length === known.length && timingSafeEqual(given, known);
}

export function isTokenOf(pod: Pod, token: string): boolean {
  return hashesOn(pod).some((hash) => matchesHash(token, hash));
}

/** Records a token before its delivery. Earlier tokens stay valid, since this one may never arrive. */
export function offerToken(kube: Kube, pod: Pod, token: string): Promise<void> {
  return record(kube, pod, [...hashesOn(pod).slice(-UNCONFIRMED_KEPT), hashOfToken(token)]);
}

export function confirmToken(kube: Kube, pod: Pod, token: string): Promise<void> {
  return record(kube, pod, [hashOfToken(token)]);
}

function hashesOn(pod: Pod): string[] {
  return pod.metadata.annotations?.[TOKEN_ANNOTATION]?.split(',') ?? [];
}

async function record(kube: Kube, pod: Pod, hashes: readonly string[]): Promise<void> {
  // With the UID, the patch fails on a successor of the same name.
  await kube.patch(pod, { metadata: { uid: pod.metadata.uid, annotations: { [TOKEN_ANNOTATION]: hashes.join(',') } } });
}
