// The Kubernetes version of an image on a cloud whose names hold no dots.
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Finding, pass } from '../../../../shared/common/checks.ts';
import { versionFault, versionIn } from './image-check.ts';

/** It may also be written `v1-34-3`, or `1-34-3`. */
export function versionInName(name = ''): string | undefined {
  return versionIn(name.replace(/(?<![a-z\d])v?1-([2-9]\d)-(\d{1,2})(?!\d)/, 'v1.$1.$2'));
}

/** `field` is the answer that names the image. */
export function versionFinding(answers: Answers, field: string, image: string, holds: string | undefined): Finding {
  const fault = versionFault(answers, '', image, holds);
  return fault ? { ...fault, field } : pass(holds ? `${image} holds Kubernetes ${holds}.` : image);
}
