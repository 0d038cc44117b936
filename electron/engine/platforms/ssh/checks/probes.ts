// Whether packets get through to a port. Nothing need listen there, since a refusal has come back the whole way.
import { once } from 'node:events';
import { connect } from 'node:net';
import { codeOf } from '../../../../../shared/common/errors.ts';
import { limitSignal } from '../../../runs/endings.ts';
import { Report, script, sh } from '../host/script.ts';
import type { SshHost } from '../host/ssh-host.ts';

export interface Target {
  host: string;
  port: number;
}

const OUTCOMES = ['open', 'refused', 'unnamed', 'silent'] as const;
/** `unnamed`: its name cannot be resolved. */
export type Outcome = (typeof OUTCOMES)[number];

export const getsThrough = (outcome: Outcome | undefined): boolean => outcome === 'open' || outcome === 'refused';

const LIMIT_S = 6;

const PROBE = sh`
probe() {
  if said=$(timeout "$3" bash -c 'exec 3<>"/dev/tcp/$0/$1"' "$1" "$2" 2>&1); then echo open; return; fi
  case $said in *refused*) echo refused ;; *'not known'* | *resolution* | *'No address'*) echo unnamed ;; *) echo silent ;; esac
}`;

/** In the order of `targets`. */
export async function probeFrom(from: SshHost, targets: readonly Target[], signal: AbortSignal): Promise<Outcome[]> {
  if (targets.length === 0) return [];
  const probes = targets.map(({ host, port }, index) => sh`echo ${index} "$(probe ${host} ${port} ${LIMIT_S})" &`);
  const report = new Report(await from.run(script(PROBE, ...probes, 'wait'), { signal, what: 'try the network' }));
  return targets.map((_, index) => OUTCOMES.find((outcome) => outcome === report.one(String(index))) ?? 'silent');
}

export async function probeFromHere({ host, port }: Target, signal: AbortSignal): Promise<Outcome> {
  const socket = connect({ host, port, family: 4 });
  try {
    await once(socket, 'connect', { signal: AbortSignal.any([signal, limitSignal(LIMIT_S * 1000, host)]) });
    return 'open';
  } catch (error) {
    signal.throwIfAborted();
    const code = codeOf(error) ?? '';
    if (code === 'ECONNREFUSED') return 'refused';
    return ['ENOTFOUND', 'EAI_AGAIN'].includes(code) ? 'unnamed' : 'silent';
  } finally {
    socket.destroy();
  }
}

/**
 * Whether anything on the host's network has that address. One that drops packets still answers ARP. The kernel's cache
 * may still name a former holder, so that entry is dropped, or on a host without `ip` given a minute to expire.
 */
export async function isAnswered(from: SshHost, { host, port }: Target, signal: AbortSignal): Promise<boolean> {
  const ask = sh`
has_entry() { awk -v wanted=${host} '$1 == wanted && $3 != "0x0" { found = 1 } END { exit !found }' /proc/net/arp; }
ip neigh flush to ${host} >/dev/null 2>&1 || true
has_entry && tries=55 || tries=1
for try in $(seq "$tries"); do
  [ "$(probe ${host} ${port} 0.7)" = silent ] || { echo yes; exit; }
  has_entry || exit 0
  [ "$try" = "$tries" ] || sleep 0.3
done
echo yes`;
  return (await from.run(script(PROBE, ask), { signal, what: 'try the virtual IP address' })) === 'yes';
}
