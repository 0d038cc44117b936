// Nutanix's manager cannot be built here, so nothing reconciles and its one webhook, which only defaults, is absent.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { componentFile } from '../../electron/engine/components/index.ts';
import { kubeadmControllers } from '../../electron/engine/platforms/kubeadm/controllers.ts';
import { nutanix } from '../../electron/engine/platforms/nutanix/index.ts';
import { System } from '../../electron/engine/system/system.ts';
import { dryRun } from '../../electron/engine/answers/dry-run.ts';
import { readDraft } from '../../electron/engine/answers/answers-file.ts';
import { resolveDraft } from '../../electron/engine/answers/resolve.ts';
import { everyKeyFile } from '../support/clouds/every-key.ts';
import { TestHome } from '../support/home.ts';
import { startRecordingProxy } from '../support/recording-proxy.ts';

const NEVER = new AbortController().signal;
const UPSTREAMS_VARIABLES = {
  NUTANIX_ENDPOINT: '127.0.0.1',
  NUTANIX_USER: 'ada',
  NUTANIX_PASSWORD: `it's: #1 a$b$&c "\\`,
  NUTANIX_PRISM_ELEMENT_CLUSTER_NAME: '0123',
  NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME: 'kube',
  NUTANIX_SUBNET_NAME: "it's: #2",
  NUTANIX_SSH_AUTHORIZED_KEY: 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA me@example.test',
  CONTROL_PLANE_ENDPOINT_IP: '10.0.0.50',
};

test('the default template and a file with every key pass the real CRDs, and Cluster API’s webhooks', async () => {
  await using home = new TestHome();
  const components = JSON.parse(readFileSync(await componentFile('nutanix', 'components.json'), 'utf8'));
  const crds = components.filter(({ kind }: any) => kind === 'CustomResourceDefinition');
  const [core, ...kubeadm] = kubeadmControllers();
  await using system = new System({
    folder: join(home.path, 'system'),
    controllers: [{ ...core, manifests: [...core.manifests!, crds] }, ...kubeadm],
    log: () => {},
    health: () => {},
    onFailure: () => {},
  });
  await system.run(NEVER);
  const refusals = async (changes: object) => {
    const answers = { ...nutanix.info.defaults, name: 'demo', variables: { ...UPSTREAMS_VARIABLES, ...changes } };
    return dryRun(system.client, answers, await nutanix.manifests(answers), NEVER);
  };

  expect(await refusals({})).toEqual([]);
  const NUTANIX_ADDITIONAL_TRUST_BUNDLE = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
  expect(
    await refusals({
      NUTANIX_ADDITIONAL_TRUST_BUNDLE,
      NUTANIX_SSH_AUTHORIZED_KEY: undefined,
      CONTROL_PLANE_ENDPOINT_PORT: '7443',
    }),
  ).toEqual([]);
  expect(await refusals({ NUTANIX_MACHINE_BOOT_TYPE: 'floppy' })).toMatchObject([
    { field: 'variables.NUTANIX_MACHINE_BOOT_TYPE' },
  ]);

  const variables = {
    NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME: 'gpu',
    NUTANIX_MACHINE_VCPU_SOCKET: '4',
    NUTANIX_MACHINE_VCPU_PER_SOCKET: '2',
    NUTANIX_MACHINE_MEMORY_SIZE: '32Gi',
    NUTANIX_PRISM_ELEMENT_CLUSTER_NAME: 'east',
    NUTANIX_SUBNET_NAME: 'lab',
  };
  const pools = [
    { name: 'web', size: 2, labels: { tier: 'web' }, taints: ['dedicated=web:NoSchedule'] },
    { name: 'db', size: 1, diskGiB: 200, variables },
  ];
  const file = await everyKeyFile(home, 'nutanix', { name: 'demo', pools, tags: { team: 'shop' } });
  const answers = await resolveDraft(await readDraft(file), UPSTREAMS_VARIABLES);
  const manifests: any[] = await nutanix.manifests(answers);
  expect(await dryRun(system.client, answers, manifests, NEVER)).toEqual([]);
  const machines = manifests.filter(({ kind }) => kind === 'NutanixMachineTemplate');
  const additionalCategories = [{ key: 'team', value: 'shop' }];
  const usual = { additionalCategories, systemDiskSize: '40Gi', image: { name: 'kube' } };
  expect(machines.map(({ spec }) => spec.template.spec)).toMatchObject([
    usual,
    usual,
    {
      additionalCategories,
      systemDiskSize: '200Gi',
      image: { name: 'gpu' },
      vcpuSockets: 4,
      vcpusPerSocket: 2,
      memorySize: '32Gi',
      cluster: { name: 'east' },
      subnet: [{ name: 'lab' }],
    },
  ]);
});

test('a create asks for the manager, and starts the one that is then supplied', async () => {
  const data = ['0123', 'kube', "it's: #2"].map((name) => ({ name }));
  await using prism = await startRecordingProxy(() => ({ body: { metadata: {}, data } }));
  await using home = new TestHome();
  Object.assign(home.env, UPSTREAMS_VARIABLES, {
    NUTANIX_PORT: new URL(prism.origin).port,
    NUTANIX_ADDITIONAL_TRUST_BUNDLE: prism.ca,
  });
  const create = ['--json', 'cluster', 'create', 'demo', '--platform', 'nutanix', '--secrets', 'file'];
  const without = await home.run(...create);
  expect([without.result.ok, home.clusterNames()]).toEqual([false, []]);
  expect(without.stdout).toContain('slipway components add nutanix --manager');

  const script = ['#!/bin/sh', 'echo "  --kubeconfig string"', 'echo "broken manager, given $*" >&2', 'exit 3'];
  const broken = home.file('manager', script.join('\n'));
  chmodSync(broken, 0o755);
  await home.ok('components', 'add', 'nutanix', '--manager', broken);
  const { result } = await home.run(...create);
  expect(result.error.logTail.join('\n')).toMatch(
    /broken manager, given --kubeconfig=.* --webhook-cert-dir=.* --feature-gates=DefaultToPlaceholder/,
  );
});
