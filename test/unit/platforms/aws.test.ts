import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { aws } from '../../../electron/engine/platforms/aws/index.ts';
import { plan } from '../../../electron/engine/platforms/aws/template.ts';
import { decodeCredentials, encodeCredentials, signInOf } from '../../../electron/engine/platforms/aws/sign-in.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import { base64 } from '../../../shared/node/kube/objects.ts';

const answers = (variables = {}, more = {}) =>
  withDefaults(
    { ...aws.info.defaults, name: 'demo', ...more, variables: { AWS_REGION: 'eu-west-1', ...variables } },
    aws.info,
  );

test('encoded credentials read back, however the file was saved', async () => {
  const token = fc.stringMatching(/^[A-Za-z\d+/=]{1,40}$/);
  const key = fc.record({
    accessKeyId: fc.stringMatching(/^ASIA[A-Z\d]{16}$/),
    secretAccessKey: token,
    sessionToken: token,
  });
  await fc.assert(
    fc.asyncProperty(key, fc.constantFrom('\n', '\r\n', ' # note\n', '\n\n; note\n'), async (given, ending) => {
      const file = Buffer.from(encodeCredentials(given, 'eu-west-1'), 'base64').toString();
      const saved = `\uFEFF${file}[other]\naws_access_key_id = OTHER\n`.replaceAll('\n', ending);
      expect(decodeCredentials(base64(saved).replaceAll(/.{76}/g, '$&\n'))).toEqual(given);
    }),
    { seed: 5 },
  );
});

test('a session token left in the environment does not spoil a long-term key', () => {
  const given = {
    AWS_SIGN_IN: 'keys',
    AWS_ACCESS_KEY_ID: 'AKIA1',
    AWS_SECRET_ACCESS_KEY: 's',
    AWS_SESSION_TOKEN: 'old',
  };
  expect(signInOf(given)).toEqual({ key: { accessKeyId: 'AKIA1', secretAccessKey: 's' } });
});

test.each([
  [{}, []],
  [{ AWS_REGION: 'us-gov-west-1', AWS_NODE_MACHINE_TYPE: 'u-6tb1.metal' }, []],
  [{ AWS_REGION: 'eu-west-1a' }, ['AWS_REGION']],
  [{ AWS_SIGN_IN: 'encoded', AWS_B64ENCODED_CREDENTIALS: base64('[work]\n') }, ['AWS_B64ENCODED_CREDENTIALS']],
  [{ AWS_ENDPOINT_URL: 'localhost:5000', AWS_AMI_ID: 'ubuntu' }, ['AWS_ENDPOINT_URL', 'AWS_AMI_ID']],
  [{ AWS_ROOT_VOLUME_GIB: '1e3', AWS_ZONE_COUNT: '0' }, ['AWS_ROOT_VOLUME_GIB', 'AWS_ZONE_COUNT']],
  [{ AWS_VPC_CIDR: '10.0.1.0/16' }, ['AWS_VPC_CIDR']],
  [{ AWS_VPC_CIDR: '10.100.0.0/16', SERVICE_CIDR: '10.96.0.0/12' }, ['SERVICE_CIDR']],
  [{ AWS_SUBNET_IDS: 'subnet-0a' }, ['AWS_VPC_ID']],
  [{ AWS_VPC_ID: 'vpc-0a', AWS_ZONE_COUNT: '2' }, ['AWS_ZONE_COUNT', 'AWS_SUBNET_IDS']],
])('%j has problems at %j', (variables, wrong) => {
  expect(aws.problems(answers(variables)).map(({ field }) => field)).toEqual(wrong.map((name) => `variables.${name}`));
});

test('the plan bills a NAT gateway for each zone of a new VPC, and none in the user’s', () => {
  const billed = (variables: object, more = {}) =>
    Object.fromEntries(
      plan(answers(variables, more)).resources.flatMap((one) => (one.billed ? [[one.what, one.count]] : [])),
    );
  expect(billed({})).toMatchObject({ 'Control plane instance': 1, 'Worker instance': 2, 'NAT gateway': 1 });
  expect(billed({}, { controlPlanes: 3 })).toMatchObject({ 'EBS root volume': 5, 'NAT gateway': 3 });
  expect(billed({ AWS_VPC_ID: 'vpc-0a', AWS_SUBNET_IDS: 'subnet-0a' })).not.toHaveProperty('NAT gateway');
});
