// The control plane and each pool, with the field in which the user gave each of its answers.
import type { Answers } from '../../../../shared/common/answers.ts';
import { poolField, resolvedPools } from '../../../../shared/common/pools.ts';
import { CONTROL_PLANE_PROFILE, HONOURS, NODE_PROFILE } from './questions.ts';

export interface MachineGroup {
  isControlPlane: boolean;
  type: string;
  typeField: string;
  diskGiB: number;
  diskField: string;
  /** With none, the provider looks up the project's. */
  image?: string;
  imageField: string;
  profile: string;
  profileField: string;
  zones: string[];
  zonesField: string;
  spot: boolean;
}

/** With the control plane first. */
export function machineGroups(answers: Answers): MachineGroup[] {
  const { variables } = answers;
  const controlPlane = {
    isControlPlane: true,
    type: variables.AWS_CONTROL_PLANE_MACHINE_TYPE ?? '',
    typeField: 'variables.AWS_CONTROL_PLANE_MACHINE_TYPE',
    diskGiB: Number(variables.AWS_ROOT_VOLUME_GIB),
    diskField: 'variables.AWS_ROOT_VOLUME_GIB',
    image: variables.AWS_AMI_ID,
    imageField: 'variables.AWS_AMI_ID',
    profile: variables.AWS_CONTROL_PLANE_INSTANCE_PROFILE ?? CONTROL_PLANE_PROFILE,
    profileField: 'variables.AWS_CONTROL_PLANE_INSTANCE_PROFILE',
    zones: [],
    zonesField: 'zones',
    spot: false,
  };
  const pools = resolvedPools(answers, HONOURS).map((pool, index) => ({
    isControlPlane: false,
    type: pool.machineType ?? '',
    typeField: poolField(answers, HONOURS, index, 'AWS_NODE_MACHINE_TYPE'),
    diskGiB: Number(pool.diskGiB),
    diskField: poolField(answers, HONOURS, index, 'AWS_ROOT_VOLUME_GIB'),
    image: pool.variables.AWS_AMI_ID,
    imageField: poolField(answers, HONOURS, index, 'AWS_AMI_ID'),
    profile: pool.variables.AWS_NODE_INSTANCE_PROFILE ?? NODE_PROFILE,
    profileField: poolField(answers, HONOURS, index, 'AWS_NODE_INSTANCE_PROFILE'),
    zones: pool.zones,
    zonesField: answers.pools?.[index]?.zones ? `pools.${index}.zones` : 'zones',
    spot: pool.spot,
  }));
  return [controlPlane, ...pools];
}
