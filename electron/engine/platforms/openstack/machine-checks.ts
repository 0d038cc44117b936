import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { poolField, resolvedPools } from '../../../../shared/common/pools.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import { imageFinding, versionFault } from '../cloud/image-check.ts';
import { activeImages, chosenImages, type Flavor, type Image, keyPairs, versionOf, zonesOf } from './inventory.ts';
import type { Project } from './project.ts';
import { CONTROL_PLANE_FLAVOR, HONOURS, ROOT_VOLUME, WORKER_FLAVOR } from './questions.ts';

const IMAGE = 'OPENSTACK_IMAGE_NAME';
/** kubeadm refuses a smaller control plane. */
const LEAST = { cpus: 2, memoryMib: 1700 };
/** The size of image-builder's own images for OpenStack. */
const USUAL_DISK_GIB = 20;
const NAMES_TO_SHOW = 10;

/** The control planes, or one pool. */
export interface MachineGroup {
  count: number;
  flavor: string;
  volumeGiB?: number;
  isControlPlane: boolean;
  /** Where the user gave the flavor, and where the boot volume is set. */
  fields: { flavor: string; volume: string };
}

export function machineGroups(answers: Answers): MachineGroup[] {
  const { [CONTROL_PLANE_FLAVOR]: flavor = '', [ROOT_VOLUME]: volume } = answers.variables;
  const fields = { flavor: `variables.${CONTROL_PLANE_FLAVOR}`, volume: `variables.${ROOT_VOLUME}` };
  const volumeGiB = volume ? Number(volume) : undefined;
  return [
    { count: answers.controlPlanes, flavor, volumeGiB, isControlPlane: true, fields },
    ...resolvedPools(answers, HONOURS).map(({ size, machineType, diskGiB }, index) => ({
      count: size,
      flavor: machineType ?? flavor,
      volumeGiB: diskGiB,
      isControlPlane: false,
      fields: {
        flavor: machineType ? poolField(answers, HONOURS, index, WORKER_FLAVOR) : fields.flavor,
        volume: poolField(answers, HONOURS, index, ROOT_VOLUME),
      },
    })),
  ];
}

const blockAt = (field: string, detail: string, fix: string): Finding => ({ status: 'block', detail, fix, field });

export async function checkImage(project: Project): Promise<Finding> {
  const { answers } = project;
  const name = answers.variables[IMAGE] ?? '';
  const [image, ...namesakes] = await chosenImages(project);
  if (!image) {
    const names = (await activeImages(project)).flatMap((one) => one.name ?? []);
    return imageFinding(answers, IMAGE, project.title, names);
  }
  if (namesakes.length > 0) {
    const detail = `${namesakes.length + 1} images are called ${name}, and the provider needs exactly one.`;
    return block(IMAGE, detail, 'Rename the one that you mean, with `openstack image set --name`.');
  }
  const [holds, wanted] = [versionOf(image), answers.kubernetesVersion];
  const another = `Choose an image that holds Kubernetes ${wanted}.`;
  if (image.status !== 'active') return block(IMAGE, `${name} is ${image.status}, not active.`, another);
  if (!holds) return warn(IMAGE, `Nothing about ${name} says that it holds Kubernetes ${wanted}.`, another);
  return versionFault(answers, IMAGE, name, holds) ?? pass(name);
}

function judgeSize(group: MachineGroup, flavor: Flavor, image: Image | undefined): Finding {
  const { name, vcpus, ram } = flavor;
  const { fields, volumeGiB } = group;
  const size = `${name} has ${vcpus} vCPU${vcpus === 1 ? '' : 's'} and ${ram} MiB`;
  if (group.isControlPlane && (vcpus < LEAST.cpus || ram < LEAST.memoryMib))
    return blockAt(fields.flavor, `${size}, too little for a control plane.`, 'Choose one with 2 vCPUs and 2 GiB.');
  if (ram < (image?.min_ram ?? 0))
    return blockAt(fields.flavor, `${size}, and the image needs ${image?.min_ram} MiB.`, 'Choose a larger flavor.');

  const disk = volumeGiB ?? flavor.disk;
  const least = Math.max(image?.min_disk ?? 0, Math.ceil((image?.virtual_size ?? 0) / 2 ** 30));
  const enough = Math.max(least, USUAL_DISK_GIB);
  const setVolume = `${fields.volume.replace(/^variables\./, '')} to ${enough} or more`;
  const [field, has, fix] = volumeGiB
    ? [fields.volume, `The boot volume has ${disk} GiB`, `Set ${setVolume}.`]
    : [fields.flavor, `${name} has a disk of ${disk} GiB`, `Choose another flavor, or set ${setVolume}.`];
  // Nova lets only an administrator boot such a flavor from an image.
  if (disk === 0) return blockAt(field, `${name} has no disk, so it needs a boot volume.`, fix);
  if (disk < least) return blockAt(field, `${has}, and the image needs ${least}.`, fix);
  if (disk < enough) return { status: 'warn', field, fix, detail: `${has}, which containers’ images soon fill.` };
  return pass(`${size}, with ${disk} GiB of disk.`);
}

export async function checkFlavors(project: Project, all: readonly Flavor[]): Promise<Finding> {
  const [image] = await chosenImages(project);
  const names = all.map(({ name }) => name);
  const findings = machineGroups(project.answers).map((group) => {
    const flavor = all.find(({ name }) => name === group.flavor);
    if (!flavor) {
      const detail = `${project.title} has no flavor ${JSON.stringify(group.flavor)}.${suggestion(group.flavor, names)}`;
      return blockAt(group.fields.flavor, detail, 'Give a name from `openstack flavor list`.');
    }
    if (group.volumeGiB && !project.has('block-storage')) {
      const detail = 'This region has no block storage (Cinder) for a boot volume.';
      return blockAt(group.fields.volume, detail, 'Leave the size out, and choose a flavor that has a disk.');
    }
    return judgeSize(group, flavor, image);
  });
  return (
    findings.find(({ status }) => status === 'block') ??
    findings.find(({ status }) => status === 'warn') ??
    pass([...new Set(findings.map(({ detail }) => detail))].join(' '))
  );
}

export async function checkKeyPair(project: Project): Promise<Finding> {
  const name = project.answers.variables.OPENSTACK_SSH_KEY_NAME;
  if (!name) return pass('None is asked for.');
  const names = await keyPairs(project);
  if (names.includes(name)) return pass(name);
  const choose = names.length > 0 ? `Choose one of ${names.slice(0, NAMES_TO_SHOW).join(', ')}` : 'Create it';
  const detail = `${project.session.user.name} has no key pair ${JSON.stringify(name)} in this region.`;
  return block('OPENSTACK_SSH_KEY_NAME', detail, `${choose}, or leave the answer empty.`);
}

function zoneField(answers: Answers, pool: number, zone: number): string {
  if (answers.pools?.[pool]?.zones) return `pools.${pool}.zones.${zone}`;
  const field = poolField(answers, HONOURS, pool, 'OPENSTACK_FAILURE_DOMAIN');
  return answers.zones && !field.startsWith('pools.') ? `zones.${zone}` : field;
}

export async function checkZones(project: Project): Promise<Finding> {
  const { answers } = project;
  const available = await zonesOf(project, 'compute');
  const list = available.join(', ');
  for (const [index, { zones }] of resolvedPools(answers, HONOURS).entries()) {
    const lacking = zones.findIndex((zone) => !available.includes(zone));
    if (lacking === -1) continue;
    const detail = `No zone called ${JSON.stringify(zones[lacking])} is available.`;
    return blockAt(zoneField(answers, index, lacking), detail, `Choose among: ${list}.`);
  }
  if (available.length > 0) return pass(list);
  return { status: 'block', detail: 'No zone of this region is available.', fix: 'Ask the cloud’s operator.' };
}
