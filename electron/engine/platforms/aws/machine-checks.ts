import {
  type _InstanceType,
  DescribeImagesCommand,
  DescribeInstanceTypesCommand,
  DescribeKeyPairsCommand,
  EC2Client,
  type Image,
  type InstanceTypeInfo,
} from '@aws-sdk/client-ec2';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass } from '../../../../shared/common/checks.ts';
import { worstOf } from '../cloud/findings.ts';
import { PROJECT_SYSTEM, projectImages, versionOf } from './inventory.ts';
import { ignoring } from './errors.ts';
import { type MachineGroup, machineGroups } from './groups.ts';
import type { Session } from './session.ts';

/** kubeadm refuses a smaller control plane. */
const LEAST = { cpus: 2, memoryMib: 1700 };
const VERSIONS_TO_NAME = 8;

export async function checkKeyPair(ec2: EC2Client, { variables }: Answers): Promise<Finding> {
  const { AWS_SSH_KEY_NAME: name, AWS_REGION: region } = variables;
  if (!name) return pass('None is asked for.');
  const names = ((await ec2.send(new DescribeKeyPairsCommand())).KeyPairs ?? []).map(({ KeyName }) => KeyName);
  if (names.includes(name)) return pass(name);
  const choose = names.length > 0 ? `Choose one that it has (${names.slice(0, 10).join(', ')})` : 'Create it there';
  return block('AWS_SSH_KEY_NAME', `${region} has no key pair "${name}".`, `${choose}, or leave the answer empty.`);
}

async function describeType(ec2: EC2Client, name: string): Promise<InstanceTypeInfo | undefined> {
  const command = new DescribeInstanceTypesCommand({ InstanceTypes: [name as _InstanceType] });
  return (await ec2.send(command).catch(ignoring(/^InvalidInstanceType/)))?.InstanceTypes?.[0];
}

type Described = MachineGroup & { info?: InstanceTypeInfo; architecture?: string };

/** One call for each type, since AWS refuses a whole list for one name that it does not know. */
async function describedGroups(ec2: EC2Client, answers: Answers): Promise<Described[]> {
  const groups = machineGroups(answers);
  const types = [...new Set(groups.map(({ type }) => type))];
  const infos = await Promise.all(types.map((type) => describeType(ec2, type)));
  return groups.map((group) => {
    const info = infos[types.indexOf(group.type)];
    const architecture = info?.ProcessorInfo?.SupportedArchitectures?.find((one) => /^(x86_64|arm64)$/.test(one));
    return { ...group, info, architecture };
  });
}

export async function checkInstanceTypes(ec2: EC2Client, answers: Answers): Promise<Finding> {
  const found = new Set<string>();
  for (const { type, typeField: field, info, isControlPlane, spot } of await describedGroups(ec2, answers)) {
    const blocked = (detail: string, fix: string): Finding => ({ status: 'block', detail, fix, field });
    if (!info) return blocked(`${answers.variables.AWS_REGION} has no instance type ${type}.`, 'Choose another.');
    const [cpus, memoryMib] = [info.VCpuInfo?.DefaultVCpus ?? 0, info.MemoryInfo?.SizeInMiB ?? 0];
    const size = `${type} has ${cpus} vCPU${cpus === 1 ? '' : 's'} and ${memoryMib / 1024} GiB`;
    if (isControlPlane && (cpus < LEAST.cpus || memoryMib < LEAST.memoryMib))
      return blocked(`${size}, too little for a control plane.`, 'Choose one with 2 vCPUs and 2 GiB or more.');
    if (spot && !info.SupportedUsageClasses?.includes('spot'))
      return blocked(`AWS has no spot instances of ${type}.`, 'Choose another type, or take spot out of that pool.');
    found.add(`${size}.`);
  }
  return pass([...found].join(' '));
}

async function describeImage(ec2: EC2Client, id: string): Promise<Image | undefined> {
  return (await ec2.send(new DescribeImagesCommand({ ImageIds: [id] })).catch(ignoring(/^InvalidAMIID/)))?.Images?.[0];
}

/** An instance type that the region lacks, which another check reports, fits any. */
const fits = (image: Image, { architecture }: Described): boolean =>
  !architecture || architecture === image.Architecture;

/** Those of the project's images that all the groups can boot, newest first. */
async function projectVersions(ec2: EC2Client, groups: Described[]): Promise<string[]> {
  const byVersion = Map.groupBy(await projectImages(ec2, '*', PROJECT_SYSTEM), versionOf);
  return [...byVersion]
    .filter(([, images]) => groups.every((group) => images.some((image) => fits(image, group))))
    .flatMap(([version]) => version ?? [])
    .toSorted((one, other) => other.localeCompare(one, 'en', { numeric: true }));
}

export async function imageVersions(session: Session, answers: Answers): Promise<string[]> {
  const ec2 = new EC2Client(session);
  const ids = new Set(machineGroups(answers).flatMap(({ image }) => image ?? []));
  const named = await Promise.all([...ids].map((id) => describeImage(ec2, id)));
  const held = named.flatMap((image) => (image && versionOf(image)) ?? []);
  if (held.length > 0 || answers.variables.AWS_AMI_ID) return held.slice(0, 1);
  return projectVersions(
    ec2,
    (await describedGroups(ec2, answers)).filter(({ image }) => !image),
  );
}

function diskFault(image: Image, { diskGiB, diskField: field }: Described): Finding | undefined {
  const root = image.BlockDeviceMappings?.find(({ DeviceName }) => DeviceName === image.RootDeviceName);
  const least = root?.Ebs?.VolumeSize ?? 0;
  if (diskGiB >= least) return undefined;
  const fix = `Set ${field.replace(/^variables\./, '')} to ${least} or more.`;
  return { status: 'block', detail: `${image.ImageId} needs a root volume of ${least} GiB.`, fix, field };
}

/** The image that a group would boot, if there is one that it can. */
interface Choice {
  image?: Image;
  finding: Finding;
}

const passing = (image: Image): Choice => ({ image, finding: pass(`${image.Name} (${image.ImageId})`) });

async function ownImage(ec2: EC2Client, id: string, group: Described, answers: Answers): Promise<Choice> {
  const { kubernetesVersion: version, variables } = answers;
  const image = await describeImage(ec2, id);
  const fix = `Choose an image in ${variables.AWS_REGION} that was built for Kubernetes ${version}.`;
  const fault = { status: 'block', fix, field: group.imageField } as const;
  if (image?.State !== 'available')
    return { finding: { ...fault, detail: `${variables.AWS_REGION} has no available image ${id}.` } };
  if (!fits(image, group)) {
    const detail = `${id} is for ${image.Architecture}, but ${group.type} is ${group.architecture}.`;
    return { finding: { ...fault, detail, fix: 'Choose an image and an instance type of one architecture.' } };
  }
  const holds = versionOf(image);
  if (holds === version) return passing(image);
  const detail = holds
    ? `${image.Name} seems to hold Kubernetes ${holds}, not ${version}.`
    : `Nothing in the name or tags of ${image.Name} says that it holds Kubernetes ${version}.`;
  return { image, finding: { ...fault, status: 'warn', detail } };
}

async function lackingImage(ec2: EC2Client, group: Described, groups: Described[], answers: Answers): Promise<Finding> {
  const versions = (await projectVersions(ec2, groups)).slice(0, VERSIONS_TO_NAME);
  const what = [group.architecture, 'image'].filter(Boolean).join(' ');
  return block(
    'AWS_AMI_ID',
    `The Cluster API project has no ${what} for Kubernetes ${answers.kubernetesVersion} in ${answers.variables.AWS_REGION}.`,
    `Name an image of your own, or choose another ${versions.length > 0 ? `version: it has ${versions.join(', ')}` : 'region or instance type'}.`,
  );
}

export async function checkImage(ec2: EC2Client, answers: Answers): Promise<Finding> {
  const groups = await describedGroups(ec2, answers);
  const unnamed = groups.filter(({ image }) => !image);
  const published = unnamed.length > 0 ? await projectImages(ec2, answers.kubernetesVersion, PROJECT_SYSTEM) : [];
  async function choose(group: Described): Promise<Choice> {
    if (group.image) return ownImage(ec2, group.image, group, answers);
    const newest = published.find((one) => fits(one, group));
    return newest ? passing(newest) : { finding: await lackingImage(ec2, group, unnamed, answers) };
  }
  const findings: Finding[] = [];
  for (const group of groups) {
    const { image, finding } = await choose(group);
    // An upgrade heeds only what is said of an image, so a disk's fault must not hide it.
    if (!image) return finding;
    findings.push(diskFault(image, group) ?? finding);
  }
  return worstOf(findings);
}
