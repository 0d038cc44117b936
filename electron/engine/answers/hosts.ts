// What can be wrong with `hosts`, as far as the answers alone tell.
import { isIPv4 } from 'node:net';
import {
  type Answers,
  type FieldProblem,
  HOST_ROLES,
  type HostAnswer,
  problemsIn,
} from '../../../shared/common/answers.ts';
import { addressProblem, hostsIn, MAX_HOSTS, NODE_NAME, placedHosts, poolsOf } from '../../../shared/common/hosts.ts';
import { withoutEmpty } from '../../../shared/common/maps.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';
import type { Platform } from '../platforms/platform.ts';

export function tidyHost({ address, role, pool, name, nodeAddress }: HostAnswer): HostAnswer {
  const rest = withoutEmpty({ pool: pool?.trim(), name: name?.trim(), nodeAddress: nodeAddress?.trim() });
  return { address: address.trim(), ...(role && { role }), ...rest };
}

function ownProblems(
  host: HostAnswer,
  earlier: HostAnswer[],
  pools: string[],
): Record<string, string | false | undefined> {
  const { address, role, pool, name, nodeAddress } = host;
  const repeated = (key: 'address' | 'name' | 'nodeAddress'): string | false =>
    host[key] !== undefined && earlier.some((one) => one[key] === host[key]) && `An earlier host has ${host[key]} too.`;
  const poolProblem = (given: string): string | false => {
    if (role === 'control-plane') return 'A pool holds workers, so a control plane is in none.';
    const hint = suggestion(given, pools) || ' Describe it under "pools".';
    return !pools.includes(given) && `There is no pool ${JSON.stringify(given)}.${hint}`;
  };
  return {
    address: addressProblem(address) ?? repeated('address'),
    role: role && !HOST_ROLES.includes(role) && `A role is ${HOST_ROLES.join(' or ')}, not ${JSON.stringify(role)}.`,
    pool: pool !== undefined && poolProblem(pool),
    name:
      name !== undefined && !NODE_NAME.test(name)
        ? 'A node’s name has up to 63 lowercase letters, digits, hyphens and dots, and starts and ends with a letter or a digit.'
        : repeated('name'),
    nodeAddress:
      nodeAddress !== undefined && !isIPv4(nodeAddress)
        ? `${JSON.stringify(nodeAddress)} is not an IPv4 address such as 10.0.0.5.`
        : repeated('nodeAddress'),
  };
}

function countProblems(answers: Answers): FieldProblem[] {
  const placed = placedHosts(answers);
  const lack = (count: number, pool: string | undefined, noun: string): string | false => {
    const { length } = hostsIn(placed, pool);
    return count > length && `Each ${noun} needs a host: that is ${count}, and "hosts" has ${length} for them.`;
  };
  const pools = poolsOf(answers).map(({ name, size }, index) =>
    answers.pools
      ? [`pools.${index}.size`, lack(size, name, `worker of ${name}`)]
      : ['workers', lack(size, name, 'worker')],
  );
  return problemsIn({
    controlPlanes: lack(answers.controlPlanes, undefined, 'control plane'),
    ...Object.fromEntries(pools),
  });
}

export function hostProblems(answers: Answers, { info }: Platform): FieldProblem[] {
  const { hosts } = answers;
  if (!info.can.hosts)
    return problemsIn({
      hosts: hosts && `The ${info.id} platform takes no "hosts". Your own servers need "platform: ssh".`,
    });
  if (!hosts)
    return problemsIn({ hosts: 'List at least one host, such as "- address: admin@10.0.0.5" under "hosts".' });
  if (hosts.length > MAX_HOSTS)
    return problemsIn({ hosts: `A cluster has at most ${MAX_HOSTS} hosts, not ${hosts.length}.` });
  const pools = poolsOf(answers).map(({ name }) => name);
  const own = hosts.flatMap((host, index) =>
    problemsIn(ownProblems(host, hosts.slice(0, index), pools)).map(({ field, message }) => ({
      field: `hosts.${index}.${field}`,
      message,
    })),
  );
  return own.length > 0 ? own : countProblems(answers);
}
