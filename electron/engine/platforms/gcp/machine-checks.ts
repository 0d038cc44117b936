// Whether each group's machine type and image are there, and suit each other.
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass } from '../../../../shared/common/checks.ts';
import { worstOf } from '../cloud/findings.ts';
import { versionFinding } from '../cloud/image-check.ts';
import { imageAt, isUsable, type MachineType, offersOf, type Region, regionNamed, versionOf } from './inventory.ts';
import { groupsOf, type MachineGroup } from './machines.ts';
import type { Session } from './session.ts';

/** kubeadm refuses a smaller control plane. */
const LEAST = { cpus: 2, memoryMb: 1700 };

export interface OfferedGroup extends MachineGroup {
  /** Its machine type, by the zones that offer it. */
  offers: Map<string, MachineType>;
}

export interface Placement {
  region: Region;
  /** The control planes first. */
  groups: OfferedGroup[];
}

/** Nothing if there is no such region. */
export async function placementOf(session: Session, answers: Answers): Promise<Placement | undefined> {
  const region = await regionNamed(session, answers.variables.GCP_REGION);
  if (!region) return undefined;
  const byType = new Map<string, Promise<OfferedGroup['offers']>>();
  const groups = groupsOf(answers).map(async (group) => {
    const offers = byType.get(group.type) ?? offersOf(session, region, group.type);
    byType.set(group.type, offers);
    return { ...group, offers: await offers };
  });
  return { region, groups: await Promise.all(groups) };
}

function typeFinding(region: Region, group: OfferedGroup, isControlPlane: boolean): Finding {
  const { type: name, offers, zones } = group;
  const blocked = (detail: string, fix: string): Finding => ({
    status: 'block',
    detail,
    fix,
    field: group.fieldOf(group.typeVariable),
  });
  const [type] = offers.values();
  if (!type) return blocked(`${region.name} has no machine type ${name}.`, 'Choose another.');
  // A create gives workers that name no zone some that offer their type.
  const lacking = (isControlPlane && zones.length === 0 ? region.zones : zones).find((zone) => !offers.has(zone));
  if (lacking) {
    const where = isControlPlane ? 'GCP_CONTROL_PLANE_ZONES' : 'the workers’ zones';
    const detail = region.zones.includes(lacking)
      ? `${lacking} has no machine type ${name}.`
      : `${region.name} has no zone ${lacking}.`;
    return blocked(detail, `Set ${where} to some that offer ${name}: ${[...offers.keys()].join(',')}.`);
  }
  const size = `${name} has ${type.guestCpus} vCPU${type.guestCpus === 1 ? '' : 's'} and ${type.memoryMb / 1024} GB`;
  return isControlPlane && (type.guestCpus < LEAST.cpus || type.memoryMb < LEAST.memoryMb)
    ? blocked(`${size}, too little for a control plane.`, 'Choose one with 2 vCPUs and 2 GB or more.')
    : pass(`${size}.`);
}

export function checkMachineTypes(placement: Placement | undefined, { variables }: Answers): Finding {
  if (!placement) return block('GCP_REGION', `The project has no region ${variables.GCP_REGION}.`, 'Choose another.');
  return worstOf(placement.groups.map((group, index) => typeFinding(placement.region, group, index === 0)));
}

async function imageFinding(
  session: Session,
  answers: Answers,
  group: MachineGroup,
  type?: MachineType,
): Promise<Finding> {
  const { IMAGE_ID: id, GCP_BOOT_DISK_GB: disk } = group.variables;
  const about = {
    field: group.fieldOf('IMAGE_ID'),
    fix: `Choose an image that was built for Kubernetes ${answers.kubernetesVersion}.`,
  };
  const image = await imageAt(session, id);
  if (!image || !isUsable(image)) return { ...about, status: 'block', detail: `There is no usable image ${id}.` };
  const { name, architecture, diskSizeGb } = image;
  const kinds = new Set([architecture, type?.architecture]);
  if (kinds.has('ARM64') && kinds.has('X86_64')) {
    const detail = `${name} is for ${architecture}, but ${group.type} is ${type?.architecture}.`;
    return { ...about, status: 'block', detail, fix: 'Choose an image and a machine type of one architecture.' };
  }
  if (Number(disk) < diskSizeGb) {
    const detail = `${name} needs a boot disk of ${diskSizeGb} GB, not ${disk}.`;
    return {
      status: 'block',
      detail,
      fix: 'Give a larger disk, or a smaller image.',
      field: group.fieldOf('GCP_BOOT_DISK_GB'),
    };
  }
  return versionFinding(answers, about.field, name, versionOf(image));
}

/** Without a `placement`, the machines' architecture is left out. */
export async function checkImages(session: Session, answers: Answers, placement?: Placement): Promise<Finding> {
  const findings = groupsOf(answers).map((group, index) =>
    imageFinding(session, answers, group, placement?.groups[index]?.offers.values().next().value),
  );
  return worstOf(await Promise.all(findings));
}
