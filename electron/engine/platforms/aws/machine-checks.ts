import {
  type _InstanceType,
  DescribeImagesCommand,
  DescribeInstanceTypesCommand,
  DescribeKeyPairsCommand,
  type EC2Client,
  type InstanceTypeInfo,
} from '@aws-sdk/client-ec2';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { PROJECT_SYSTEM, projectImages, versionOf } from './inventory.ts';
import { ignoring } from './errors.ts';

const CONTROL_PLANE_TYPE = 'AWS_CONTROL_PLANE_MACHINE_TYPE';
const TYPE_VARIABLES = [CONTROL_PLANE_TYPE, 'AWS_NODE_MACHINE_TYPE'];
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

async function describeType(ec2: EC2Client, name = ''): Promise<InstanceTypeInfo | undefined> {
  const command = new DescribeInstanceTypesCommand({ InstanceTypes: [name as _InstanceType] });
  return (await ec2.send(command).catch(ignoring(/^InvalidInstanceType/)))?.InstanceTypes?.[0];
}

export async function checkInstanceTypes(ec2: EC2Client, { variables }: Answers): Promise<Finding> {
  const found = new Set<string>();
  for (const variable of TYPE_VARIABLES) {
    const name = variables[variable];
    const type = await describeType(ec2, name);
    if (!type) return block(variable, `${variables.AWS_REGION} has no instance type ${name}.`, 'Choose another.');
    const [cpus, memoryMib] = [type.VCpuInfo?.DefaultVCpus ?? 0, type.MemoryInfo?.SizeInMiB ?? 0];
    const size = `${name} has ${cpus} vCPU${cpus === 1 ? '' : 's'} and ${memoryMib / 1024} GiB`;
    if (variable === CONTROL_PLANE_TYPE && (cpus < LEAST.cpus || memoryMib < LEAST.memoryMib)) {
      return block(variable, `${size}, too little for a control plane.`, 'Choose one with 2 vCPUs and 2 GiB or more.');
    }
    found.add(`${size}.`);
  }
  return pass([...found].join(' '));
}

async function architecturesOf(ec2: EC2Client, { variables }: Answers): Promise<string[]> {
  const types = await Promise.all(TYPE_VARIABLES.map((variable) => describeType(ec2, variables[variable])));
  const supported = types.flatMap((type) => type?.ProcessorInfo?.SupportedArchitectures ?? []);
  return ['x86_64', 'arm64'].filter((wanted) => supported.some((one) => one === wanted));
}

export async function checkImage(ec2: EC2Client, answers: Answers): Promise<Finding> {
  const { AWS_AMI_ID: id, AWS_REGION: region, AWS_ROOT_VOLUME_GIB: volume } = answers.variables;
  const { kubernetesVersion: version } = answers;
  const architectures = await architecturesOf(ec2, answers);
  if (!id) return checkProjectImage(ec2, answers, architectures);

  const described = await ec2.send(new DescribeImagesCommand({ ImageIds: [id] })).catch(ignoring(/^InvalidAMIID/));
  const image = described?.Images?.[0];
  const another = `Choose an image in ${region} that was built for Kubernetes ${version}.`;
  if (image?.State !== 'available') return block('AWS_AMI_ID', `${region} has no available image ${id}.`, another);
  const unfit = architectures.find((one) => one !== image.Architecture);
  if (unfit) {
    const detail = `${id} is for ${image.Architecture}, but an instance type is ${unfit}.`;
    return block('AWS_AMI_ID', detail, 'Choose an image and instance types of one architecture.');
  }
  const root = image.BlockDeviceMappings?.find(({ DeviceName }) => DeviceName === image.RootDeviceName);
  const least = root?.Ebs?.VolumeSize ?? 0;
  if (Number(volume) < least) {
    return block(
      'AWS_ROOT_VOLUME_GIB',
      `${id} needs a root volume of ${least} GiB.`,
      `Set AWS_ROOT_VOLUME_GIB to ${least} or more.`,
    );
  }
  const holds = versionOf(image);
  if (holds === version) return pass(`${image.Name} (${id})`);
  const detail = holds
    ? `${image.Name} seems to hold Kubernetes ${holds}, not ${version}.`
    : `Nothing in the name or tags of ${image.Name} says that it holds Kubernetes ${version}.`;
  return warn('AWS_AMI_ID', detail, another);
}

async function checkProjectImage(ec2: EC2Client, answers: Answers, architectures: string[]): Promise<Finding> {
  const { kubernetesVersion: version, variables } = answers;
  const images = await projectImages(ec2, version, PROJECT_SYSTEM);
  const newest = architectures.map((wanted) => images.find(({ Architecture }) => Architecture === wanted));
  const lacking = architectures.find((_, index) => !newest[index]);
  if (!lacking && images.length > 0) {
    const used = architectures.length > 0 ? newest : images.slice(0, 1);
    return pass(used.map((image) => `${image?.Name} (${image?.ImageId})`).join(', '));
  }
  const others = (await projectImages(ec2, '*', PROJECT_SYSTEM)).filter(
    (one) => !lacking || one.Architecture === lacking,
  );
  const versions = [...new Set(others.flatMap((one) => versionOf(one) ?? []))].slice(0, VERSIONS_TO_NAME);
  const what = [lacking, 'image'].filter(Boolean).join(' ');
  return block(
    'AWS_AMI_ID',
    `The Cluster API project has no ${what} for Kubernetes ${version} in ${variables.AWS_REGION}.`,
    `Name an image of your own, or choose another ${versions.length > 0 ? `version: it has ${versions.join(', ')}` : 'region'}.`,
  );
}
