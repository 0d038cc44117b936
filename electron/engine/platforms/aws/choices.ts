import { DescribeKeyPairsCommand, EC2Client, type Image } from '@aws-sdk/client-ec2';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Choice } from '../../../../shared/common/platforms.ts';
import { enabledRegions, nameIn, ownImages, projectImages, subnetsOf, versionOf, vpcs } from './inventory.ts';
import type { Session } from './session.ts';

type Lister = (ec2: EC2Client, answers: Answers) => Promise<Choice[]>;

const regions: Lister = async (ec2) => (await enabledRegions(ec2)).map((value) => ({ value, label: value }));

const keyPairs: Lister = async (ec2) => {
  const { KeyPairs = [] } = await ec2.send(new DescribeKeyPairsCommand());
  return KeyPairs.map(({ KeyName = '', KeyFingerprint }) => ({
    value: KeyName,
    label: KeyName,
    detail: KeyFingerprint,
  }));
};

const images: Lister = async (ec2, { kubernetesVersion }) => {
  const [own, published] = await Promise.all([ownImages(ec2), projectImages(ec2, kubernetesVersion, '*')]);
  const choice = ({ ImageId = '', Name, Architecture }: Image, whose: string): Choice => ({
    value: ImageId,
    label: Name ?? ImageId,
    detail: `${ImageId}, ${Architecture}, ${whose}`,
  });
  return [
    ...own.filter((one) => versionOf(one) === kubernetesVersion).map((one) => choice(one, 'yours')),
    ...published.map((one) => choice(one, 'from the Cluster API project')),
    ...own.filter((one) => !versionOf(one)).map((one) => choice(one, 'yours, with no Kubernetes version in its name')),
  ];
};

const networks: Lister = async (ec2) =>
  (await vpcs(ec2)).map(({ VpcId = '', Tags, IsDefault, CidrBlock }) => ({
    value: VpcId,
    label: nameIn(Tags) ?? (IsDefault ? 'Default VPC' : VpcId),
    detail: `${VpcId}, ${CidrBlock}`,
  }));

/** Whole sets, since the answer is a list: every zone together, and each zone alone. */
const subnetSets: Lister = async (ec2, { variables }) => {
  if (!variables.AWS_VPC_ID) return [];
  const subnets = await subnetsOf(ec2, variables.AWS_VPC_ID);
  const sets = [...Map.groupBy(subnets, ({ zone }) => zone)].flatMap(([label, inZone]) => {
    const hidden = inZone.filter(({ isPublic }) => !isPublic);
    const forMachines = hidden.find(({ hasWayOut }) => hasWayOut) ?? hidden[0];
    const forBalancer = inZone.filter(({ isPublic }) => isPublic).slice(0, 1);
    return forMachines ? [{ label, members: [forMachines, ...forBalancer] }] : [];
  });
  const all = { label: `All ${sets.length} zones`, members: sets.flatMap(({ members }) => members) };
  return (sets.length > 1 ? [all, ...sets] : sets).map(({ label, members }) => ({
    value: members.map(({ id }) => id).join(','),
    label,
    detail: members.map(({ cidr, isPublic }) => `${cidr} ${isPublic ? 'public' : 'private'}`).join(', '),
  }));
};

const LISTERS: Partial<Record<string, Lister>> = {
  AWS_REGION: regions,
  AWS_SSH_KEY_NAME: keyPairs,
  AWS_AMI_ID: images,
  AWS_VPC_ID: networks,
  AWS_SUBNET_IDS: subnetSets,
};

export async function listChoices(variable: string, answers: Answers, session: Session): Promise<Choice[]> {
  return (await LISTERS[variable]?.(new EC2Client(session), answers)) ?? [];
}
