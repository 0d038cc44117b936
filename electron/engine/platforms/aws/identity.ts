import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import type { Owner } from '../account.ts';
import type { Session } from './session.ts';

interface Identity {
  account: string;
  arn: string;
}

/** The one call that needs no permission. */
export async function identityOf(session: Session): Promise<Identity> {
  const { Account: account, Arn: arn } = await new STSClient(session).send(new GetCallerIdentityCommand());
  if (account && arn) return { account, arn };
  throw new SlipwayError('aws-failed', `${session.endpoint ?? 'The server'} does not answer as AWS does.`, {
    remedy: 'Check the API endpoint and your proxy.',
  });
}

export async function ownerOf(session: Session): Promise<Owner> {
  const { account, arn } = await identityOf(session);
  return { noun: 'AWS account', id: account, holder: arn };
}
