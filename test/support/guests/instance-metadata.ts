// EC2's instance metadata service, for the guests of one lab. It knows each by the address that it asks from.
import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { DescribeInstanceAttributeCommand, type Instance } from '@aws-sdk/client-ec2';
import { GetInstanceProfileCommand } from '@aws-sdk/client-iam';
import { AssumeRoleCommand } from '@aws-sdk/client-sts';
import { type Moto, MOTO_ACCOUNT, REGION } from '../clouds/moto.ts';

type Documents = Record<string, string | Buffer>;

async function roleDocuments(moto: Moto, { InstanceId, IamInstanceProfile }: Instance): Promise<Documents> {
  const InstanceProfileName = IamInstanceProfile?.Arn?.split('/').at(-1);
  if (!InstanceProfileName) return {};
  const [role] = (await moto.iam.send(new GetInstanceProfileCommand({ InstanceProfileName }))).InstanceProfile!.Roles!;
  const { Credentials } = await moto.sts.send(
    new AssumeRoleCommand({ RoleArn: role.Arn, RoleSessionName: InstanceId }),
  );
  const credentials = { Code: 'Success', ...Credentials, Token: Credentials!.SessionToken };
  return { [`meta-data/iam/security-credentials/${role.RoleName}`]: JSON.stringify(credentials) };
}

async function documentsOf(moto: Moto, instance: Instance): Promise<Documents> {
  const { InstanceId, InstanceType, ImageId, PrivateDnsName, PrivateIpAddress, Placement } = instance;
  const { UserData } = await moto.ec2.send(new DescribeInstanceAttributeCommand({ InstanceId, Attribute: 'userData' }));
  const zone = Placement!.AvailabilityZone!;
  const identity = { accountId: MOTO_ACCOUNT, instanceId: InstanceId, region: REGION, availabilityZone: zone };
  return {
    'user-data': Buffer.from(UserData!.Value!, 'base64'),
    'dynamic/instance-identity/document': JSON.stringify(identity),
    'meta-data/ami-id': ImageId!,
    'meta-data/instance-id': InstanceId!,
    'meta-data/instance-type': InstanceType!,
    'meta-data/hostname': PrivateDnsName!,
    'meta-data/local-hostname': PrivateDnsName!,
    'meta-data/local-ipv4': PrivateIpAddress!,
    'meta-data/placement/availability-zone': zone,
    'meta-data/placement/region': REGION,
    ...(await roleDocuments(moto, instance)),
  };
}

function listing(documents: Documents, path: string) {
  const folder = path.replace(/\/?$/, '/');
  const below = Object.keys(documents).filter((one) => one.startsWith(folder));
  return [...new Set(below.map((one) => /^[^/]+\/?/.exec(one.slice(folder.length))![0]))].join('\n');
}

export function createMetadataService(moto: Moto) {
  const known = new Map<string, { token: string; needsToken: boolean; documents: Documents }>();
  const server = http.createServer(({ socket, method, url, headers }, response) => {
    const asker = known.get(socket.remoteAddress!);
    if (!asker) return void response.writeHead(403).end();
    const path = url!.replace(/^\/[^/]+\//, '');
    const lifetime = 'x-aws-ec2-metadata-token-ttl-seconds';
    if (method === 'PUT' && path === 'api/token')
      return void response.writeHead(200, { [lifetime]: headers[lifetime] }).end(asker.token);
    if (asker.needsToken && headers['x-aws-ec2-metadata-token'] !== asker.token)
      return void response.writeHead(401).end();
    const found = asker.documents[path] ?? listing(asker.documents, path);
    response.writeHead(found ? 200 : 404).end(found);
  });
  return {
    server,
    async add(instance: Instance) {
      const needsToken = instance.MetadataOptions?.HttpTokens === 'required';
      const documents = await documentsOf(moto, instance);
      known.set(instance.PrivateIpAddress!, { token: randomUUID(), needsToken, documents });
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
