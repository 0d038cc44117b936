// The kinds of machine that a cluster of the default template has: its control planes, and each pool's workers.
import type { Answers } from '../../../../shared/common/answers.ts';
import { poolField, type ResolvedPool, resolvedPools } from '../../../../shared/common/pools.ts';
import { HONOURS, zonesIn } from './questions.ts';

export interface MachineGroup {
  size: number;
  type: string;
  typeVariable: string;
  /** With none, control planes take every zone of the region, and workers the first of those. */
  zones: string[];
  spot: boolean;
  variables: Record<string, string>;
  /** Where the user gave this variable. */
  fieldOf: (variable: string) => string;
}

export function controlPlanesOf({ controlPlanes, variables }: Answers): MachineGroup {
  return {
    size: controlPlanes,
    type: variables.GCP_CONTROL_PLANE_MACHINE_TYPE ?? '',
    typeVariable: 'GCP_CONTROL_PLANE_MACHINE_TYPE',
    zones: zonesIn(variables.GCP_CONTROL_PLANE_ZONES),
    spot: false,
    variables,
    fieldOf: (variable) => `variables.${variable}`,
  };
}

export function groupsOf(answers: Answers): MachineGroup[] {
  const workers = (pool: ResolvedPool, index: number): MachineGroup => ({
    ...pool,
    type: pool.machineType ?? '',
    typeVariable: 'GCP_NODE_MACHINE_TYPE',
    fieldOf: (variable) => poolField(answers, HONOURS, index, variable),
  });
  return [controlPlanesOf(answers), ...resolvedPools(answers, HONOURS).map(workers)];
}

/** Bare metal, and every series from the fourth on, takes no Persistent Disk. */
export function bootDiskOf(machineType = ''): 'hyperdisk-balanced' | 'pd-balanced' {
  return /^[a-z][4-9]|-metal$/.test(machineType) ? 'hyperdisk-balanced' : 'pd-balanced';
}
