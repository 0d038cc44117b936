// The instance profiles that machines run under. Their roles and policies are those of the pinned provider's own
// CloudFormation stack, less what only EKS needs.
import {
  AddRoleToInstanceProfileCommand,
  AttachRolePolicyCommand,
  CreateInstanceProfileCommand,
  CreatePolicyCommand,
  CreateRoleCommand,
  GetInstanceProfileCommand,
  GetRoleCommand,
  IAMClient,
} from '@aws-sdk/client-iam';
import { manifestsIn } from '../../../../shared/node/yaml/read.ts';
import type { Answers } from '../../../../shared/common/answers.ts';
import { componentFile } from '../../components/index.ts';
import { readIfPresent } from '../../../../shared/node/storage/files.ts';
import { type Finding, pass } from '../../../../shared/common/checks.ts';
import { CONTROL_PLANE_PROFILE, NODE_PROFILE } from './questions.ts';
import { machineGroups } from './groups.ts';
import { ignoring } from './errors.ts';
import { identityOf, type Session } from './session.ts';

const STACK = 'aws/cmd/clusterawsadm/cloudformation/bootstrap/fixtures/default.yaml';
const STANDARD = [CONTROL_PLANE_PROFILE, NODE_PROFILE];
const MARK = { Key: 'created-by', Value: 'slipway' };

/** The stack has this policy only with clusterawsadm's `enableCSIPolicy`. The driver runs on the control planes. */
const CSI_POLICY = {
  name: 'csi.cluster-api-provider-aws.sigs.k8s.io',
  description: 'For the AWS EBS CSI Driver for Kubernetes',
  document: JSON.stringify({
    Version: '2012-10-17',
    Statement: [
      {
        Effect: 'Allow',
        Resource: ['*'],
        Action: [
          ...['Attach', 'Create', 'Delete', 'Detach', 'Modify'].map((verb) => `${verb}Volume`),
          ...['Create', 'Delete'].flatMap((verb) => [`${verb}Snapshot`, `${verb}Tags`]),
          ...['AvailabilityZones', 'Instances', 'Snapshots', 'Tags', 'Volumes', 'VolumesModifications'].map(
            (noun) => `Describe${noun}`,
          ),
        ].map((action) => `ec2:${action}`),
      },
    ],
  }),
};

interface Resource {
  Properties: {
    RoleName?: string;
    AssumeRolePolicyDocument?: object;
    ManagedPolicyName?: string;
    Description?: string;
    PolicyDocument?: object;
    Roles?: { Ref: string }[];
  };
}

/** A role, and the instance profile of the same name. */
interface Role {
  name: string;
  trust: string;
  policies: { name: string; description?: string; document: string }[];
}

interface Lack {
  field: string;
  name: string;
  /** The profile is there, without a role. */
  isEmpty: boolean;
}

async function upstreamRoles(lacks: Lack[]): Promise<Role[]> {
  const text = await readIfPresent(await componentFile('addons', STACK));
  const { Resources } = manifestsIn(text ?? '')[0] as { Resources: Record<string, Resource> };
  return Object.entries(Resources).flatMap(([id, { Properties: role }]) => {
    if (!role.RoleName || !lacks.some(({ name }) => name === role.RoleName)) return [];
    const policies: Role['policies'] = Object.values(Resources).flatMap(({ Properties: policy }) => {
      const { ManagedPolicyName: name, Description: description, PolicyDocument, Roles } = policy;
      const applies = name && !name.includes('-eks.') && Roles?.some(({ Ref }) => Ref === id);
      return applies ? [{ name, description, document: JSON.stringify(PolicyDocument) }] : [];
    });
    if (role.RoleName === CONTROL_PLANE_PROFILE) policies.push(CSI_POLICY);
    return [{ name: role.RoleName, trust: JSON.stringify(role.AssumeRolePolicyDocument), policies }];
  });
}

function profilesIn(answers: Answers): Omit<Lack, 'isEmpty'>[] {
  const all = machineGroups(answers).map(({ profile, profileField }) => ({ field: profileField, name: profile }));
  return all.filter((one) => one === all.find(({ name }) => name === one.name));
}

async function findLacks(iam: IAMClient, answers: Answers): Promise<Lack[]> {
  const lacks = await Promise.all(
    profilesIn(answers).map(async (wanted) => {
      const command = new GetInstanceProfileCommand({ InstanceProfileName: wanted.name });
      const found = await iam.send(command).catch(ignoring(/^NoSuchEntity/));
      return found?.InstanceProfile?.Roles?.length ? [] : [{ ...wanted, isEmpty: found !== undefined }];
    }),
  );
  return lacks.flat();
}

export async function checkInstanceProfiles(session: Session, answers: Answers): Promise<Finding> {
  const lacks = await findLacks(new IAMClient(session), answers);
  const [first] = lacks;
  if (!first)
    return pass(
      profilesIn(answers)
        .map(({ name }) => name)
        .join(', '),
    );
  const detail = lacks
    .map(({ name, isEmpty }) => `The instance profile ${name} ${isEmpty ? 'has no role' : 'does not exist'}.`)
    .join(' ');
  const own = lacks.find(({ name }) => !STANDARD.includes(name));
  if (own) {
    const fix = 'Name one that has a role, or leave the answer empty for the standard one.';
    return { status: 'block', detail, fix, field: own.field };
  }

  const roles = await upstreamRoles(lacks);
  const creates = [
    ...new Set(roles.flatMap(({ policies }) => policies.map(({ name }) => `IAM policy ${name}`))),
    ...roles.flatMap(({ name }) => [`IAM role ${name}`, `Instance profile ${name}`]),
  ];
  const fix =
    'Let Slipway create them, or run clusterawsadm. They are free, serve every cluster, and outlast this one.';
  return {
    detail,
    fix,
    field: first.field,
    // A template of the user's may name other profiles.
    status: answers.template ? 'warn' : 'block',
    repair: { label: 'Create the IAM roles and instance profiles', creates },
  };
}

/** A profile gets its role last, so that a repair that was cut short is offered again, and carries on. */
export async function createInstanceProfiles(session: Session, answers: Answers): Promise<void> {
  const iam = new IAMClient(session);
  const [lacks, { arn, account }] = await Promise.all([findLacks(iam, answers), identityOf(session)]);
  const partition = arn.split(':')[1];
  const unlessThere = ignoring(/^EntityAlreadyExists/);
  const Tags = [MARK];
  for (const { name, trust, policies } of await upstreamRoles(lacks.filter((one) => STANDARD.includes(one.name)))) {
    const role = { RoleName: name };
    const made = await iam
      .send(new CreateRoleCommand({ ...role, AssumeRolePolicyDocument: trust, Tags }))
      .catch(unlessThere);
    const tags = made ? Tags : (await iam.send(new GetRoleCommand(role))).Role?.Tags;
    // Somebody else's role keeps the rights that they gave it.
    const isOurs = tags?.some(({ Key, Value }) => Key === MARK.Key && Value === MARK.Value);
    for (const { name: PolicyName, description: Description, document: PolicyDocument } of isOurs ? policies : []) {
      await iam.send(new CreatePolicyCommand({ PolicyName, Description, PolicyDocument, Tags })).catch(unlessThere);
      const PolicyArn = `arn:${partition}:iam::${account}:policy/${PolicyName}`;
      await iam.send(new AttachRolePolicyCommand({ ...role, PolicyArn }));
    }
    await iam.send(new CreateInstanceProfileCommand({ InstanceProfileName: name, Tags })).catch(unlessThere);
    await iam.send(new AddRoleToInstanceProfileCommand({ ...role, InstanceProfileName: name }));
  }
}
