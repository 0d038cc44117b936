// The checks that no two hosts are, or look like, the same.
import { type Finding, pass } from '../../../../../shared/common/checks.ts';
import { NODE_NAME } from '../../../../../shared/common/hosts.ts';
import { blocks, merged, type Subject } from './subject.ts';

const nodeNameOf = ({ placed, facts }: Subject): string => placed.name ?? facts.hostname.toLowerCase();

/** Of two that clash, the second is blamed, so `earlier` are the hosts to compare it with. */
export function checkIdentity(subject: Subject, earlier: readonly Subject[]): Finding {
  const { title, field, placed, nodeAddress } = subject;
  const sharing = (what: (one: Subject) => string | undefined): Subject | undefined =>
    what(subject) ? earlier.find((other) => what(other) === what(subject)) : undefined;
  const itself = sharing((one) => one.facts.instance);
  if (itself) return blocks(`${placed.address} and ${itself.placed.address} are the same host.`, 'List it once.');

  const name = nodeNameOf(subject);
  if (subject.isOurs) return pass(`Its node is ${name}.`);
  const [namesake, clone, neighbour] = [
    sharing(nodeNameOf),
    sharing((one) => one.facts.machineId),
    sharing((one) => one.nodeAddress),
  ];
  const rename = ['Give it a `name` of its own in the list of hosts.', { field: `${field}.name` }] as const;
  return merged(
    `Its node will be ${name}.`,
    (!NODE_NAME.test(name) || name.startsWith('localhost')) &&
      blocks(`The host name of ${title}, ${JSON.stringify(name)}, cannot name a node.`, ...rename),
    namesake && blocks(`${placed.address} and ${namesake.placed.address} are both named ${name}.`, ...rename),
    clone &&
      blocks(`${title} has the same machine id as ${clone.title}, as clones do.`, 'Give it a new one, and reboot it.', {
        command: 'sudo rm -f /etc/machine-id /var/lib/dbus/machine-id && sudo systemd-machine-id-setup',
      }),
    neighbour &&
      blocks(
        `${title} and ${neighbour.title} both have the address ${nodeAddress}.`,
        'Give each a `nodeAddress` on a network that they share.',
        { field: `${field}.nodeAddress` },
      ),
  );
}
