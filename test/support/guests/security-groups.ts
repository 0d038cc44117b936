// moto only stores security groups. This holds the traffic between guests to them.
import type { Instance, IpPermission, SecurityGroup } from '@aws-sdk/client-ec2';

const groupIdsOf = ({ SecurityGroups = [], NetworkInterfaces = [] }: Instance) =>
  [...SecurityGroups, ...NetworkInterfaces.flatMap(({ Groups = [] }) => Groups)].map(({ GroupId }) => GroupId);

function matchOf({ IpProtocol, FromPort, ToPort }: IpPermission) {
  if (IpProtocol === '-1') return '';
  return /^(tcp|udp)$/.test(IpProtocol!) ? `${IpProtocol} dport ${FromPort}-${ToPort}` : `ip protocol ${IpProtocol}`;
}

function admits({ IpRanges = [], UserIdGroupPairs = [] }: IpPermission, peer: Instance) {
  if (IpRanges.some(({ CidrIp }) => CidrIp === '0.0.0.0/0')) return true;
  return UserIdGroupPairs.some(({ GroupId }) => groupIdsOf(peer).includes(GroupId));
}

/** For `nft`, in the instance's network. It comes before kube-proxy's rules, which change a packet's port. */
export function firewallOf(instance: Instance, peers: Instance[], groups: SecurityGroup[]) {
  const own = groups.filter(({ GroupId }) => groupIdsOf(instance).includes(GroupId));
  const permissions = own.flatMap(({ IpPermissions = [] }) => IpPermissions);
  const rules = peers.flatMap((peer) => {
    const accepted = permissions.filter((one) => admits(one, peer)).map((one) => `${matchOf(one)} accept`);
    return [...accepted, 'drop'].map((rule) => `iifname eth0 ip saddr ${peer.PrivateIpAddress} ${rule}`);
  });
  return `table ip security-groups; delete table ip security-groups
    table ip security-groups {
      chain ingress {
        type filter hook prerouting priority -150
        ct state established,related accept
        ${rules.join('\n')}
      }
    }`;
}
