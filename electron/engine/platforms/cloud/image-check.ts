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

/** As image-builder names them: `ubuntu-2404-kube-v1.36.2`, `cluster-api-ubuntu-2404-v1-36-2-1780000000`. */
export function versionIn(name = ''): string | undefined {
  const [, minor, patch] = /(?:v|(?<![\da-z]))1[.-]([2-9]\d)[.-](\d{1,2})(?!\d)/i.exec(name) ?? [];
  return minor && `v1.${minor}.${patch}`;
}

/** Another minor version blocks, except with a template of the user's, which may install the right one at boot. */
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

/** `field` is the answer that names the image. */
export function versionFinding(answers: Answers, field: string, image: string, holds: string | undefined): Finding {
  const fault = versionFault(answers, '', image, holds);
  return fault ? { ...fault, field } : pass(holds ? `${image} holds Kubernetes ${holds}.` : image);
}
