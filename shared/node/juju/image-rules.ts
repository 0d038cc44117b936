// Which images are an operator's, and what they become in another version.
import { InputError } from '../../common/errors.ts';
import type { Container, PodBody } from '../kube/workloads.ts';

const JUJU_IMAGE_NAME = 'jujud-operator';
export const DEFAULT_REPOSITORY = 'docker.io/jujusolutions';

const HOST = String.raw`(?:[a-zA-Z0-9][a-zA-Z0-9.-]*|\[[0-9a-fA-F:]+\])(?::\d+)?`;
const PART = '[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*';
const TAG = String.raw`\w[\w.-]{0,127}`;
const DIGEST = '[a-z0-9]+:[0-9a-fA-F]{32,}';
const REFERENCE = new RegExp(`^((?:${HOST}/)?${PART}(?:/${PART})*)(?::(${TAG}))?(?:@${DIGEST})?$`);

export function isJujuImage(image: string): boolean {
  return image.includes(`${JUJU_IMAGE_NAME}:`);
}

export function isBaseImage(image: string): boolean {
  return image.includes('charm-base:');
}

function invalidImage(image: string, why: string): InputError {
  return new InputError('invalid-image', `The image "${image}" is not valid: ${why}.`, {
    remedy: `An operator's image is named REPOSITORY/${JUJU_IMAGE_NAME}:VERSION.`,
  });
}

export function tagOf(image: string): string | undefined {
  return REFERENCE.exec(image)?.[2];
}

/** The image in another version. Its digest goes, since that would pin the old content. Version zero changes nothing. */
export function retag(image: string, version: string): string {
  const name = REFERENCE.exec(image)?.[1];
  if (!name) throw invalidImage(image, image ? 'it is not an image reference' : 'it is empty');
  if (version === '0.0.0') return image;
  if (!new RegExp(`^${TAG}$`).test(version)) throw invalidImage(`${name}:${version}`, 'that is not a tag');
  return `${name}:${version}`;
}

export function repositoryOf(image: string): string {
  const [before = '', ...after] = image.split(JUJU_IMAGE_NAME);
  if (after.length !== 1) throw invalidImage(image, `it must hold "${JUJU_IMAGE_NAME}" exactly once`);
  return before.replace(/\/+$/, '') || DEFAULT_REPOSITORY;
}

export function baseImageIn(repository: string, base: { os: string; track: string; risk?: string }): string {
  const { os, track, risk = 'stable' } = base;
  return `${repository}/charm-base:${os}-${track}${risk === 'stable' ? '' : `-${risk}`}`;
}

export function firstJujuContainer(containers: readonly Container[] = []): Container | undefined {
  return containers.find(({ image }) => isJujuImage(image));
}

/** The agent's image is the operator container's in the old layout, and the init container's in today's. */
export function jujuImageOf({ containers, initContainers }: PodBody): string | undefined {
  return (firstJujuContainer(containers) ?? firstJujuContainer(initContainers))?.image;
}
