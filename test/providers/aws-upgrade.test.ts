// The machines of the default AWS template, as upstream's provider asks moto for them, before and after an upgrade.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { aws } from '../../electron/engine/platforms/aws/index.ts';
import { startGuest } from '../support/clouds/guest.ts';
import { IMAGES, REGION, startMoto } from '../support/clouds/moto.ts';
import { TestHome } from '../support/home.ts';

const HARDENED = {
  'MetadataOptions.HttpTokens': 'required',
  'MetadataOptions.HttpPutResponseHopLimit': '2',
  'BlockDeviceMapping.1.Ebs.VolumeSize': '40',
  'BlockDeviceMapping.1.Ebs.VolumeType': 'gp3',
  'BlockDeviceMapping.1.Ebs.Encrypted': 'true',
};
const PLAIN = { 'MetadataOptions.HttpTokens': 'optional', 'MetadataOptions.HttpPutResponseHopLimit': '1' };

test.for([
  ['a new cluster requires IMDSv2 and has encrypted disks', HARDENED],
  ['a cluster from before those defaults keeps its own', PLAIN],
] as const)('%s, also through an upgrade', { timeout: 1_200_000 }, async ([, wanted]) => {
  await using moto = await startMoto();
  await using home = new TestHome();
  await using guest = await startGuest({ home, name: 'demo', ...moto.balancer });
  for (const name of Object.keys(home.env)) if (name.startsWith('AWS_')) delete home.env[name];
  Object.assign(home.env, moto.env, guest.variables, { HOME: home.file(''), SLIPWAY_KEYCHAIN: 'off' });
  const create = ['cluster', 'create', 'demo', '--platform', 'aws', '--set', 'workers=0', '--repair', 'aws-iam'];

  if (wanted === HARDENED) await home.ok(...create);
  else {
    // The default template without the two fields, which the record then passes off as the default template.
    const variables = { AWS_REGION: REGION, ...guest.variables };
    const objects: any[] = await aws.manifests({
      ...aws.info.defaults,
      kubernetesVersion: 'v1.34.3',
      name: 'demo',
      workers: 0,
      variables,
    });
    for (const { kind, spec } of objects)
      if (kind === 'AWSMachineTemplate')
        Object.assign(spec.template.spec, { rootVolume: undefined, instanceMetadataOptions: undefined });
    const text = objects.map((object) => stringify(object).replaceAll('$', '$$$$')).join('---\n');
    await home.ok(...create, '--set', `template=${home.file('earlier.yaml', text)}`);
    const path = home.inCluster('demo', 'cluster.json');
    const record = JSON.parse(readFileSync(path, 'utf8'));
    record.answers = {
      ...record.answers,
      template: undefined,
      variables: { ...record.answers.variables, ...variables },
    };
    writeFileSync(path, JSON.stringify(record));
  }
  await home.ok('cluster', 'upgrade', 'demo', '--to', '1.35.0', '--set', `AWS_AMI_ID=${IMAGES.older.ami_id}`);

  const asked = moto.calls
    .filter(({ action }) => action === 'RunInstances')
    .map(({ body }) => [...new URLSearchParams(body)].filter(([name]) => name === 'ImageId' || name in HARDENED));
  expect(asked.map((pairs) => Object.fromEntries(pairs))).toEqual([
    { ImageId: IMAGES.project.ami_id, ...wanted },
    { ImageId: IMAGES.older.ami_id, ...wanted },
  ]);
  await home.ok('cluster', 'delete', 'demo', '--yes');
  expect((await moto.inventory()).instances).toEqual([]);
});
