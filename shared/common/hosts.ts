// What each of the user's hosts is for.
import type { Answers, HostAnswer, HostRole, Pool } from './answers.ts';
import type { LogLine } from './logs.ts';

export const MAX_HOSTS = 100;
/** The pool that `workers` stands for. */
export const DEFAULT_POOL = 'md-0';
export const HOST_SOURCE_PREFIX = 'host/';

const MAX_ADDRESS_LENGTH = 255;
export const NODE_NAME = /^(?=.{1,63}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;

export function addressProblem(address: string): string | undefined {
  if (address === '') return 'A host needs an address, such as admin@10.0.0.5.';
  if (address.length > MAX_ADDRESS_LENGTH) return `An address has at most ${MAX_ADDRESS_LENGTH} characters.`;
  const bare = address.replace(/^ssh:\/\//, '');
  if (/^[^@/]*:[^/].*@/.test(bare)) return 'An address holds no password. Slipway signs in with your SSH keys.';
  // ssh would take a leading hyphen for an option, and puts a name into the shell commands of its configuration.
  if (!/^(\w[\w.+@-]*@)?(\w[\w.-]*(:\d{1,5})?|[\da-f]*:[\da-f:.]+(%\w+)?|\[[\da-f:.]+\](:\d{1,5})?)$/i.test(bare))
    return `${JSON.stringify(address)} is not an address such as host1, admin@10.0.0.5 or ssh://admin@host1:2222.`;
  const hasPort = /^[^:]*:\d+$|\](:\d+)?$/.test(bare);
  return hasPort && bare === address ? `ssh takes that only in this form: ssh://${address}` : undefined;
}

/** A worker has a `pool`, and a control plane has none. */
export interface PlacedHost extends HostAnswer {
  role: HostRole;
}

export function poolsOf({ pools, workers }: Pick<Answers, 'pools' | 'workers'>): Pool[] {
  return pools ?? [{ name: DEFAULT_POOL, size: workers }];
}

/**
 * Where no host is marked as a control plane, the first `controlPlanes` of those without a role or a pool are.
 * Every other host is a worker, by default of the first pool.
 */
export function placedHosts(answers: Pick<Answers, 'hosts' | 'pools' | 'controlPlanes'>): PlacedHost[] {
  const { hosts = [], pools, controlPlanes } = answers;
  const isMarked = hosts.some(({ role }) => role === 'control-plane');
  const chosen = isMarked ? [] : hosts.filter(({ role, pool }) => !role && !pool).slice(0, controlPlanes);
  return hosts.map((host) =>
    host.role === 'control-plane' || chosen.includes(host)
      ? { ...host, role: 'control-plane' }
      : { ...host, role: 'worker', pool: host.pool ?? pools?.[0]?.name ?? DEFAULT_POOL },
  );
}

/** The hosts of one pool, or with none the control planes. */
export function hostsIn<Host extends PlacedHost>(hosts: readonly Host[], pool: string | undefined): Host[] {
  return hosts.filter((host) => (pool === undefined ? host.role === 'control-plane' : host.pool === pool));
}

/** The hosts that a create uses: the first of each group, up to its count. The others are spares. */
export function wantedHosts(answers: Pick<Answers, 'hosts' | 'pools' | 'controlPlanes' | 'workers'>): PlacedHost[] {
  const placed = placedHosts(answers);
  return [
    ...hostsIn(placed, undefined).slice(0, answers.controlPlanes),
    ...poolsOf(answers).flatMap(({ name, size }) => hostsIn(placed, name).slice(0, size)),
  ];
}

/** What a host goes by in logs and messages: its `name`, or its address without the user. */
export function hostTitle({ name, address }: HostAnswer): string {
  return name ?? address.replace(/^(ssh:\/\/)?(.*@)?/, '');
}

/** A provider prints a host's line as `host/NAME: text`. Any other line comes back as it is. */
export function withHostSource(line: LogLine): LogLine {
  const [, source, text = ''] = /^(host\/\S+): (.*)$/s.exec(line.text) ?? [];
  return source ? { ...line, source, text } : line;
}

/** The `source` of a host's lines in a run's log. */
export function hostSource(host: HostAnswer): string {
  return HOST_SOURCE_PREFIX + hostTitle(host);
}
