// The provider finds its VPC, security groups and instances by a tag that holds the cluster's name.
import { DescribeInstancesCommand, DescribeSecurityGroupsCommand, EC2Client } from '@aws-sdk/client-ec2';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { cannotLook, nameFinding, specIn } from '../cloud/name-check.ts';
import type { Finding } from '../../../../shared/common/checks.ts';
import { filters, vpcs } from './inventory.ts';
import type { Session } from './session.ts';

interface Spec {
  region: string;
  identityRef: { kind?: string };
}

export async function checkName(session: Session, answers: Answers, objects: Manifest[]): Promise<Finding> {
  const spec = specIn<Spec>(objects, 'AWSCluster');
  const region = spec?.region || answers.variables.AWS_REGION;
  if (!region) return cannotLook(answers, 'Slipway cannot tell the region from the template. Set AWS_REGION to it.');

  const ec2 = new EC2Client({ ...session, region });
  const tagged = { 'tag-key': `sigs.k8s.io/cluster-api-provider-aws/cluster/${answers.name}` };
  const [networks, { SecurityGroups = [] }, { Reservations = [] }] = await Promise.all([
    vpcs(ec2, tagged),
    ec2.send(new DescribeSecurityGroupsCommand(filters(tagged))),
    ec2.send(new DescribeInstancesCommand(filters(tagged))),
  ]);
  const instance = Reservations.flatMap(({ Instances = [] }) => Instances).find(
    ({ State }) => State?.Name !== 'terminated',
  );
  const taken = networks[0]?.VpcId ?? SecurityGroups[0]?.GroupId ?? instance?.InstanceId;
  const identity = spec?.identityRef?.kind ?? 'AWSClusterControllerIdentity';
  if (taken || identity === 'AWSClusterControllerIdentity') return nameFinding(answers, region, taken);
  return cannotLook(answers, `The template signs in with an ${identity}, which may be for another account.`);
}
