// moto with real guests. Each reads its user data through cloud-init's EC2 datasource, and signs in with its own role.
import { join } from 'node:path';
import { DescribeImagesCommand, DescribeInstancesCommand, DescribeSecurityGroupsCommand } from '@aws-sdk/client-ec2';
import { DescribeTargetGroupsCommand, DescribeTargetHealthCommand } from '@aws-sdk/client-elastic-load-balancing-v2';
import { AWS_CLI, findPythonTool } from '../../../scripts/setup/python-tools.ts';
import { startMoto } from '../clouds/moto.ts';
import { cloudInitSettings } from '../machines/own-files.ts';
import { output } from '../machines/shell.ts';
import { API_PORT } from './balancer.ts';
import { type CloudStarter, VERSIONS } from './guests.ts';
import { PROGRAMS } from './image.ts';
import { createMetadataService } from './instance-metadata.ts';
import { firewallOf } from './security-groups.ts';

const CLOUD_INIT = 'usr/lib/python3/dist-packages/cloudinit';

/** cloud-init uses IMDSv2 only where the firmware says that it is on AWS, and a test machine has no firmware. */
const DATASOURCE = `from cloudinit import sources
from cloudinit.sources import DataSourceEc2 as ec2

ec2.identify_platform = lambda: ec2.CloudNames.AWS

def get_datasource_list(depends):
    return [ec2.DataSourceEc2] if sources.DEP_NETWORK in depends else []`;

function filesFor(metadataUrl: string, env: Record<string, string>) {
  const settings = { ...env, PYTHONPATH: `${PROGRAMS}/aws`, PYTHONPYCACHEPREFIX: '/var/cache/aws' };
  const variables = Object.entries(settings).map((pair) => pair.join('='));
  return {
    ...cloudInitSettings('Ec2InLab', { datasource: { Ec2: { metadata_urls: [metadataUrl] } } }),
    [`${CLOUD_INIT}/sources/DataSourceEc2InLab.py`]: DATASOURCE,
    // As in image-builder's images: the user data includes a file that its own boot script has yet to write.
    [`${CLOUD_INIT}/feature_overrides.py`]: 'ERROR_ON_USER_DATA_FAILURE = False',
    'usr/local/bin/aws': `#!/bin/sh\n${variables.join(' ')} exec python3 -m awscli "$@"`,
  };
}

export const awsWithGuests: CloudStarter = async (lab, stack) => {
  const cli = findPythonTool(AWS_CLI);
  if (!cli) throw new Error('awscli is not installed. Run `npm run setup`.');
  const site = { host: lab.ip(2), balancer: lab.virtualIp, firstInstance: lab.ip(11), versions: VERSIONS };
  const moto = stack.use(await startMoto(site));
  const metadata = stack.use(createMetadataService(moto));
  const metadataUrl = `http://${await lab.serve(metadata.server)}`;
  const podEnv = { AWS_ENDPOINT_URL: moto.endpoint, AWS_EC2_METADATA_SERVICE_ENDPOINT: metadataUrl };
  const instances = async () =>
    (await moto.ec2.send(new DescribeInstancesCommand()))
      .Reservations!.flatMap(({ Instances }) => Instances!)
      .filter(({ State }) => State!.Name === 'running');

  return {
    platform: 'aws',
    env: moto.env,
    variables: () => ({}),
    createArgs: ['--repair', 'aws-iam'],
    upgradeArgs: () => [],
    podEnv,
    instances: async () => (await instances()).map(({ InstanceId }) => InstanceId!),
    async launchOf(id) {
      const instance = (await instances()).find(({ InstanceId }) => InstanceId === id)!;
      const { Images } = await moto.ec2.send(new DescribeImagesCommand({ ImageIds: [instance.ImageId!] }));
      await metadata.add(instance);
      return { imageName: Images![0].Name!, ip: instance.PrivateIpAddress, files: filesFor(metadataUrl, podEnv) };
    },
    async equip(programs) {
      const copy = (...flags: string[]) => output('cp', '-rT', ...flags, cli.packages, join(programs, 'aws'));
      await copy('--link').catch(() => copy());
    },
    async booted(_id, machines) {
      const all = await instances();
      const { SecurityGroups } = await moto.ec2.send(new DescribeSecurityGroupsCommand());
      for (const instance of all) {
        const machine = machines.get(instance.InstanceId!);
        if (machine?.isOn) await machine.inNetwork('nft', firewallOf(instance, all, SecurityGroups!));
      }
    },
    async targets(machines) {
      const { TargetGroups } = await moto.balancing.send(new DescribeTargetGroupsCommand());
      const TargetGroupArn = TargetGroups!.find(({ Port }) => Port === API_PORT)?.TargetGroupArn;
      if (!TargetGroupArn || machines.size === 0) return [];
      const { TargetHealthDescriptions } = await moto.balancing.send(
        new DescribeTargetHealthCommand({ TargetGroupArn }),
      );
      return TargetHealthDescriptions!.flatMap(({ Target }) => machines.get(Target!.Id!) ?? []);
    },
    instanceOf: async (providerId) => /^aws:\/\/\/[\w-]+\/(i-\w+)$/.exec(providerId)?.[1],
    inventory: moto.inventory,
  };
};
