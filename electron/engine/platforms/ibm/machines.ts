// The kinds of machine that a cluster of a default template has, and their images.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Finding } from '../../../../shared/common/checks.ts';
import type { Honours } from '../../../../shared/common/platforms.ts';
import { poolField, resolvedPools } from '../../../../shared/common/pools.ts';
import { worstOf } from '../cloud/findings.ts';
import { imageFinding, versionFinding, versionIn } from '../cloud/image-check.ts';

export interface MachineGroup {
  isControlPlane: boolean;
  variables: Record<string, string>;
  /** Where the user gave this variable. */
  fieldOf: (variable: string) => string;
}

/** The control planes, then each pool. */
export function groupsOf(answers: Answers, honours: Honours): MachineGroup[] {
  const pools = resolvedPools(answers, honours).map(({ variables }, index): MachineGroup => ({
    isControlPlane: false,
    variables,
    fieldOf: (variable) => poolField(answers, honours, index, variable),
  }));
  return [{ isControlPlane: true, variables: answers.variables, fieldOf: (one) => `variables.${one}` }, ...pools];
}

/** Whether each group's image, which `variable` names, is among the `names` that `place` has, and holds the version. */
export function imagesFinding(
  answers: Answers,
  groups: readonly MachineGroup[],
  { variable, place, names }: { variable: string; place: string; names: readonly string[] },
): Finding {
  return worstOf(
    groups.map(({ variables, fieldOf }) => {
      const [name = '', field] = [variables[variable], fieldOf(variable)];
      const found = imageFinding({ ...answers, variables }, variable, place, names);
      return found.status === 'pass' ? versionFinding(answers, field, name, versionIn(name)) : { ...found, field };
    }),
  );
}
