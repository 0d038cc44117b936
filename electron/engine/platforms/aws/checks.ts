import { EC2Client } from '@aws-sdk/client-ec2';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult, Finding } from '../../../../shared/common/checks.ts';
import { checkInstanceProfiles } from './iam.ts';
import { checkImage, checkInstanceTypes, checkKeyPair } from './machine-checks.ts';
import { checkNetwork } from './network-checks.ts';
import { awsError } from './errors.ts';
import type { Session } from './session.ts';
import { checkZones } from './zones.ts';

/** An identity that may build a cluster need not be allowed to look at everything, IAM least of all. */
async function result(id: string, title: string, finding: Promise<Finding>): Promise<CheckResult> {
  try {
    return { id, title, ...(await finding) };
  } catch (error) {
    const { code, message, remedy } = awsError(error);
    if (code !== 'aws-denied') return { id, title, status: 'block', detail: message, fix: remedy };
    return { id, title, status: 'warn', detail: `Not checked. ${message}`, fix: 'Make sure of it yourself.' };
  }
}

export function runChecks(session: Session, answers: Answers): Promise<CheckResult[]> {
  const ec2 = new EC2Client(session);
  const checks = [result('aws-iam', 'IAM roles and instance profiles', checkInstanceProfiles(session, answers))];
  if (answers.variables.AWS_REGION) checks.push(result('aws-key-pair', 'Key pair', checkKeyPair(ec2, answers)));
  // A template of the user's chooses these in its own way.
  if (!answers.template) {
    checks.push(
      result('aws-instance-types', 'Instance types', checkInstanceTypes(ec2, answers)),
      result('aws-zones', 'Availability zones', checkZones(ec2, answers)),
      result('aws-image', 'Machine image', checkImage(ec2, answers)),
      result('aws-network', 'Network', checkNetwork(ec2, answers)),
    );
  }
  return Promise.all(checks);
}
