// Which machine a replace means, and the hosts afterwards.
import type { Answers, HostAnswer } from '../../../../../shared/common/answers.ts';
import { InputError } from '../../../../../shared/common/errors.ts';
import { hostTitle, placedHosts } from '../../../../../shared/common/hosts.ts';
import type { MachineList, MachineSummary } from '../../../../../shared/common/machines.ts';
import { suggestion } from '../../../../../shared/common/suggestion.ts';
import { refusal } from '../change.ts';

/** The listed host that has this address or goes by this name. */
export function hostNamed({ hosts = [] }: Answers, word: string): HostAnswer | undefined {
  const [only, another] = hosts.filter((host) => hostTitle(host) === word);
  return hosts.find(({ address }) => address === word) ?? (another ? undefined : only);
}

/** `word` is the name of the Machine, of its Node or of its host. */
export function machineNamed(answers: Answers, { machines }: MachineList, word: string): MachineSummary {
  const address = hostNamed(answers, word)?.address;
  const found =
    machines.find(({ name }) => name === word) ??
    machines.find(({ node }) => node === word) ??
    machines.find(({ host }) => host !== undefined && host === address);
  if (found) return found;
  const names = machines.flatMap(({ name, node, host }) => [name, node ?? [], host ?? []].flat());
  const message = address
    ? `No machine of "${answers.name}" runs on ${address}.`
    : `"${answers.name}" has no machine ${JSON.stringify(word)}.${suggestion(word, names)}`;
  throw new InputError('no-such-machine', message, {
    remedy: `\`slipway cluster machines ${answers.name}\` lists them.`,
    problems: [{ field: 'machine', message }],
  });
}

export function quorumRefusal(
  cluster: string,
  { name }: MachineSummary,
  obstacle: string,
  isOnly: boolean,
): InputError {
  const message = `${name} cannot be replaced: ${obstacle}.`;
  const way = isOnly
    ? `It holds the cluster’s only API server. First run \`slipway cluster scale ${cluster} --control-planes 3\`.`
    : 'First repair or replace the control planes that are not healthy.';
  return new InputError('no-quorum', message, {
    remedy: `${way} Nothing was changed.`,
    problems: [{ field: 'machine', message }],
  });
}

/**
 * The provider takes the first free host of a group, so `successor` goes before the other spares, and a host that is
 * given up goes last. Every role is written out, since one that is left out follows from the order.
 */
export function hostsAfter(
  answers: Answers,
  { machines }: MachineList,
  machine: MachineSummary,
  successor: HostAnswer,
): HostAnswer[] {
  const placed = placedHosts(answers);
  const user = machines.find(({ name, host }) => host === successor.address && name !== machine.name);
  if (user) throw refusal('host', `${successor.address} is in use, by ${user.name}.`, 'Name another host.');
  const known = placed.find(({ address }) => address === successor.address);
  const isInUse = ({ address }: HostAnswer): boolean => machines.some(({ host }) => host === address);
  const others = placed.filter((host) => host !== known && host.address !== machine.host);
  return [
    ...others.filter(isInUse),
    { ...known, ...successor, role: machine.role, pool: machine.pool },
    ...others.filter((host) => !isInUse(host)),
    ...placed.filter((host) => host !== known && host.address === machine.host),
  ];
}
