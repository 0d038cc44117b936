import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass } from '../../../../shared/common/checks.ts';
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
