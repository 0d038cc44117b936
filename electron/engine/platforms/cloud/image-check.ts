import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';

/** Whether the image that `variable` names is among the `names` that `place` has. */
export function imageFinding(answers: Answers, variable: string, place: string, names: readonly string[]): Finding {
  const wanted = answers.variables[variable] ?? '';
  if (names.includes(wanted)) return pass(wanted);
  return block(
    variable,
    `${place} has no image called ${JSON.stringify(wanted)}.${suggestion(wanted, names)}`,
    `Name one that holds Kubernetes ${answers.kubernetesVersion}.`,
  );
}

/** The Kubernetes version in an image's name, where image-builder puts it: `ubuntu-2404-kube-v1.35.0`. */
export function versionIn(name: string): string | undefined {
  return /v1\.[1-9]\d\.\d+/.exec(name)?.[0];
}

/** A machine runs the kubelet of its image, so another minor version blocks. A template of the user's may install the right one at boot. */
export function versionFault(
  { kubernetesVersion: wanted, template }: Answers,
  variable: string,
  image: string,
  holds: string | undefined,
): Finding | undefined {
  if (!holds || holds === versionIn(wanted)) return undefined;
  const isSameMinor = holds.split('.')[1] === wanted.split('.')[1];
  return (isSameMinor || template ? warn : block)(
    variable,
    `${image} is labelled as Kubernetes ${holds}, but the cluster is to run ${wanted}.`,
    `Choose one for ${wanted}, or give the cluster ${holds}.`,
  );
}
