import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseDraft } from '../../../electron/engine/answers/answers-file.ts';
import { namesVersion, withImageVersion } from '../../../electron/engine/answers/version.ts';
import { DEFAULT_NODE_VERSION } from '../../../electron/engine/components/pins.ts';
import { account } from '../../../electron/engine/platforms/aws/account.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { temporaryFolder } from '../components/fixtures.ts';

const answersOf = (id: string, variables = {}) => ({ ...platformNamed(id).info.defaults, name: 'demo', variables });
const KEYS = { AWS_SIGN_IN: 'keys', AWS_ACCESS_KEY_ID: 'AKIAIOSFODNN7EXAMPLE', AWS_SECRET_ACCESS_KEY: 'secret' };

test.for([
  ['vsphere', { VSPHERE_TEMPLATE: '/DC0/vm/ubuntu-2404-kube-v1.34.3' }, 'v1.34.3'],
  ['gcp', { IMAGE_ID: 'projects/p/global/images/cluster-api-ubuntu-2404-v1-35-10-1780000000' }, 'v1.35.10'],
  ['powervs', { IBMPOWERVS_IMAGE_NAME: 'capibm-powervs-centos-streams10-1-34-7' }, 'v1.34.7'],
] as const)('on %s, the image’s name gives the version', async ([id, variables, version]) => {
  expect(await withImageVersion(answersOf(id, variables))).toMatchObject({
    answers: { kubernetesVersion: version },
    check: { status: 'pass' },
  });
});

test.for(['golden', 'build-2021-34-3', 'kube-v1.21.3', 'kube-v1.99.0'])(
  '%s gives none, with a warning',
  async (name) => {
    expect(await withImageVersion(answersOf('vsphere', { VSPHERE_TEMPLATE: name }))).toMatchObject({
      answers: { kubernetesVersion: DEFAULT_NODE_VERSION },
      check: { status: 'warn' },
    });
  },
);

test('of the account’s images, the newest that is offered counts, and a refusal leaves the default', async () => {
  const listed = vi.spyOn(account, 'imageVersions');
  onTestFinished(() => listed.mockRestore());
  const answers = answersOf('aws', { ...KEYS, AWS_REGION: 'eu-west-1', AWS_ENDPOINT_URL: 'http://127.0.0.1:1' });
  const chosen = async () => (await withImageVersion(answers, new AbortController().signal)).answers.kubernetesVersion;
  listed.mockResolvedValue(['v1.35.9', 'v1.37.1', 'v1.35.10', 'v1.36.0-rc.1', 'v1.34.11']);
  expect(await chosen()).toBe('v1.35.10');
  listed.mockRejectedValue(new Error('refused'));
  expect(await chosen()).toBe(DEFAULT_NODE_VERSION);
});

test('a version is named by the answers, the environment or clusterctl’s file', async () => {
  const HOME = temporaryFolder();
  const environment = { HOME, XDG_CONFIG_HOME: HOME };
  const draft = (text = '') => parseDraft(`name: demo\n${text}`, 'demo.yaml');
  expect(await namesVersion(draft(), environment)).toBe(false);
  expect(await namesVersion(draft(`kubernetesVersion: ${DEFAULT_NODE_VERSION}`), environment)).toBe(true);
  expect(await namesVersion(draft(), { ...environment, KUBERNETES_VERSION: 'v1.35.0' })).toBe(true);
  mkdirSync(join(HOME, 'cluster-api'));
  writeFileSync(join(HOME, 'cluster-api/clusterctl.yaml'), 'KUBERNETES_VERSION: v1.35.0');
  expect(await namesVersion(draft(), environment)).toBe(true);
});
