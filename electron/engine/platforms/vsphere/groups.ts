// The control plane and each pool, with the answers that its machines are cloned by.
import type { Answers } from '../../../../shared/common/answers.ts';
import { ownVariables, poolField, resolvedPools } from '../../../../shared/common/pools.ts';
import { DEFAULT_DISK_GIB, HONOURS } from './questions.ts';

export interface MachineGroup {
  size: number;
  variables: Answers['variables'];
  /** Where the user gave that variable. */
  fieldOf: (variable: string) => string;
}

/** The provider ignores the disk size of a linked clone, so a size that the user chose makes the clone a full one. */
export function cloneVariables(answers: Answers, poolName?: string): Answers['variables'] {
  const pool = answers.pools?.find(({ name }) => name === poolName);
  const own = pool ? ownVariables(pool, HONOURS) : {};
  const isSized = 'VSPHERE_DISK_GIB' in own || answers.variables.VSPHERE_DISK_GIB !== DEFAULT_DISK_GIB;
  return { ...answers.variables, ...own, ...(isSized && { VSPHERE_CLONE_MODE: 'fullClone' }) };
}

export function machineGroups(answers: Answers): [MachineGroup, ...MachineGroup[]] {
  return [
    { size: answers.controlPlanes, variables: cloneVariables(answers), fieldOf: (variable) => `variables.${variable}` },
    ...resolvedPools(answers, HONOURS).map(({ name, size }, index) => ({
      size,
      variables: cloneVariables(answers, name),
      fieldOf: (variable: string) => poolField(answers, HONOURS, index, variable),
    })),
  ];
}
