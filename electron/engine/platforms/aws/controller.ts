// The controller has neither the user's files nor their environment, and a profile's credentials may expire within a
// run. So Slipway signs in and keeps a file fresh, which the controller reads as its own profile's credential process.
import type { Answers } from '../../../../shared/common/answers.ts';
import { os } from '../../../../shared/node/os/index.ts';
import type { ControllerSpec } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import { requireSameOwner } from '../cloud/same-account.ts';
import type { SystemSetting } from '../platform.ts';
import { awsError } from './errors.ts';
import { openSession, ownerOf, type Session } from './session.ts';
import type { Credentials } from './sign-in.ts';

const CONFIG_FILE = 'aws-config';
const CREDENTIALS_FILE = 'aws-credentials.json';
const CA_FILE = 'aws-ca.pem';
const MINUTE_MS = 60_000;
/** Longer than the system takes to ask for the files again. */
const RENEW_BEFORE_MS = 5 * MINUTE_MS;

const ARGS = [
  // Slipway builds kubeadm clusters, and EKS's controllers only slow the start.
  '--feature-gates=EKS=false,BootstrapFormatIgnition=true',
];

export function awsController(setting: SystemSetting): ControllerSpec {
  const spec = { ...managerController('aws', ARGS), env: { AWS_EC2_METADATA_DISABLED: 'true' } };
  if (!setting.answers) return spec;
  return {
    ...spec,
    env: { ...spec.env, AWS_CONFIG_FILE: `{{certDir}}/${CONFIG_FILE}` },
    files: signInFiles(setting.answers, setting),
    renewsFiles: true,
  };
}

function signInFiles(answers: Answers, setting: SystemSetting): NonNullable<ControllerSpec['files']> {
  let files: Record<string, string> = {};
  let renewAt = 0;
  return async (signal) => {
    if (Date.now() < renewAt) return files;
    const session = await openSession(answers, signal);
    const credentials = await session.credentials();
    // The run has checked its first sign-in, but a profile can change under it.
    const signedIn = { ...session, credentials: (): Promise<Credentials> => Promise.resolve(credentials) };
    if (renewAt > 0)
      await requireSameOwner(answers, setting, signal, () =>
        ownerOf(signedIn).catch((error: unknown) => Promise.reject(awsError(error))),
      );
    files = { [CONFIG_FILE]: configFile(session), [CREDENTIALS_FILE]: processOutput(credentials) };
    if (session.ca) files[CA_FILE] = session.ca;
    renewAt = (credentials.expiration?.getTime() ?? Infinity) - RENEW_BEFORE_MS;
    return files;
  };
}

function configFile({ region, endpoint, ca, useFipsEndpoint, useDualstackEndpoint }: Session): string {
  return [
    '[default]',
    `region = ${region}`,
    // The path is relative to the controller's own folder, so that it needs no quoting.
    `credential_process = ${os.printCommand} ${CREDENTIALS_FILE}`,
    ...(endpoint ? [`endpoint_url = ${endpoint}`] : []),
    ...(ca ? [`ca_bundle = ${CA_FILE}`] : []),
    ...(useFipsEndpoint ? ['use_fips_endpoint = true'] : []),
    ...(useDualstackEndpoint ? ['use_dualstack_endpoint = true'] : []),
    '',
  ].join('\n');
}

function processOutput({ accessKeyId, secretAccessKey, sessionToken, expiration }: Credentials): string {
  return JSON.stringify({
    Version: 1,
    AccessKeyId: accessKeyId,
    SecretAccessKey: secretAccessKey,
    SessionToken: sessionToken,
    // The controller reads the file again only once this has passed.
    Expiration: expiration && new Date(expiration.getTime() - MINUTE_MS),
  });
}
