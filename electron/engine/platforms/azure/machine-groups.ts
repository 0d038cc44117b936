// The control planes and each pool, as the checks see them.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Finding } from '../../../../shared/common/checks.ts';
import { poolField, resolvedPools } from '../../../../shared/common/pools.ts';
import { CONTROL_PLANE_SIZE, controlPlaneZones, HONOURS, WORKER_SIZE } from './questions.ts';

export interface MachineGroup {
  isControlPlane: boolean;
  count: number;
  size: string;
  diskGiB: number;
  image: string | undefined;
  spot: boolean;
  zones: string[];
  /** Where the user gave each. */
  fields: Record<'size' | 'disk' | 'image' | 'zones', string>;
}

export function machineGroups(answers: Answers): MachineGroup[] {
  const { variables, pools } = answers;
  const controlPlanes: MachineGroup = {
    isControlPlane: true,
    count: answers.controlPlanes,
    size: variables[CONTROL_PLANE_SIZE] ?? '',
    diskGiB: Number(variables.AZURE_OS_DISK_GIB),
    image: variables.AZURE_IMAGE_ID,
    spot: false,
    zones: controlPlaneZones(answers),
    fields: {
      size: `variables.${CONTROL_PLANE_SIZE}`,
      disk: 'variables.AZURE_OS_DISK_GIB',
      image: 'variables.AZURE_IMAGE_ID',
      zones: 'variables.AZURE_CONTROL_PLANE_ZONES',
    },
  };
  const workers = resolvedPools(answers, HONOURS).map((pool, index): MachineGroup => {
    const field = (variable: string): string => poolField(answers, HONOURS, index, variable);
    return {
      isControlPlane: false,
      count: pool.size,
      size: pool.machineType ?? '',
      diskGiB: pool.diskGiB ?? 0,
      image: pool.variables.AZURE_IMAGE_ID,
      spot: pool.spot,
      zones: pool.zones,
      fields: {
        size: field(WORKER_SIZE),
        disk: field('AZURE_OS_DISK_GIB'),
        image: field('AZURE_IMAGE_ID'),
        zones: pools?.[index]?.zones ? `pools.${index}.zones` : 'zones',
      },
    };
  });
  return [controlPlanes, ...workers];
}

export function blockAt(field: string, detail: string, fix: string): Finding {
  return { status: 'block', detail, fix, field };
}

/** The gravest of them. If all pass, what they say together. */
export function worstOf(findings: readonly Finding[]): Finding {
  const first = (wanted: Finding['status']): Finding | undefined => findings.find(({ status }) => status === wanted);
  const detail = [...new Set(findings.map((finding) => finding.detail))].join(' ');
  return first('block') ?? first('warn') ?? { status: 'pass', detail };
}
