// Runs a program that listens on every interface in a network namespace of its own, without root. slirp4netns makes
// its outward connections, and serves the ports that we name on this machine's loopback. Nothing else gets in.
import { constants } from 'node:fs';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { os } from '../os/index.ts';
import { Child, type Command } from './child.ts';
import { LOOPBACK } from './ports.ts';
import { findTool, isAccessible, SYSTEM_PATH } from './programs.ts';
import { unlessAborted } from '../async/wait.ts';

const TOOLS = ['unshare', 'slirp4netns', 'nft'];
const TRIAL_LIMIT_MS = 30_000;
/** Link-local, where slirp4netns's usual 10.0.2.0/24 could hide a site's own cloud. It fixes each last number. */
const UPLINK = { cidr: '169.254.77.0/24', host: '169.254.77.2', dns: '169.254.77.3' };
const SOCKET = 'uplink.sock';

/**
 * The shell becomes the program, so signals and exit codes are its own. slirp4netns stays in its process group and is
 * killed with that, but not before, since the program needs its network to stop cleanly.
 */
const OUTSIDE = `set -e
tools=$1 folder=$2; shift 2
(PATH=$tools; cd "$folder"; rm -f unshared.fifo ready.fifo ${SOCKET}; mkfifo unshared.fifo ready.fifo)
(PATH=$tools; cd "$folder"; trap '' TERM; read _ <unshared.fifo
  exec slirp4netns --configure --mtu=65520 --cidr=${UPLINK.cidr} --enable-ipv6 --api-socket=${SOCKET} --ready-fd=3 \\
    $$ eth0 3>ready.fifo >/dev/null) &
inside=$1; shift
exec "$(PATH=$tools; command -v unshare)" --user --map-root-user --net /bin/sh -ec "$inside" slipway "$tools" "$folder" "$@"`;

const INSIDE = `(PATH=$1; cd "$2"; echo >unshared.fifo
  [ "$(head -c1 ready.fifo)" = 1 ]
  echo 1 >/proc/sys/net/ipv4/conf/all/route_localnet
  nft "$3")
shift 3; exec "$@"`;

/** 127.0.0.1 still means this machine, where the system, a proxy or a resolver is, except for the program's `ports`. */
function rulesFor(ports: readonly number[]): string {
  const own = `{ ${ports.join(', ')} }`;
  return `table ip slipway {
    chain output {
      type nat hook output priority -100;
      ip daddr 127.0.0.0/8 meta l4proto { tcp, udp } th dport 53 dnat to ${UPLINK.dns}
      ip daddr ${LOOPBACK} tcp dport != ${own} dnat to ${UPLINK.host}
    }
    chain postrouting {
      type nat hook postrouting priority 100;
      ip saddr 127.0.0.0/8 oifname "eth0" masquerade
    }
    chain prerouting {
      type nat hook prerouting priority -100;
      iifname "eth0" tcp dport ${own} dnat to ${LOOPBACK}
    }
  }`;
}

/** `folder` must be private. Nothing reaches `ports` until `forwardPort` has been called for each. */
export function inOwnNetwork(command: Command, folder: string, ports: readonly number[]): Command {
  const tools = `${SYSTEM_PATH}:${process.env.PATH ?? ''}`;
  const args = ['-c', OUTSIDE, 'slipway', tools, folder, INSIDE, rulesFor(ports), command.program, ...command.args];
  return { ...command, program: '/bin/sh', args };
}

/** Serves one of the program's ports under the same number on loopback. */
export async function forwardPort(folder: string, port: number): Promise<'served' | 'starting' | 'taken'> {
  // A socket's path may have only 107 bytes.
  await using opened = await open(folder);
  const request = {
    execute: 'add_hostfwd',
    arguments: { proto: 'tcp', host_addr: LOOPBACK, host_port: port, guest_port: port },
  };
  const answer = await text(connect(`/proc/self/fd/${opened.fd}/${SOCKET}`).end(JSON.stringify(request))).catch(
    () => '',
  );
  if (!answer) return 'starting';
  return answer.includes('"return"') ? 'served' : 'taken';
}

/** Why this machine cannot give a program its own network, found by trying. */
export async function ownNetworkObstacle(): Promise<string | undefined> {
  if (!os.isLinux) return `${os.title} has no network namespaces`;
  const missing = TOOLS.filter((tool) => !findTool(tool));
  if (missing.length > 0) return `it lacks ${missing.join(' and ')}`;
  if (!isAccessible('/dev/net/tun', constants.R_OK | constants.W_OK)) return 'you may not use /dev/net/tun';
  const folder = await mkdtemp(join(tmpdir(), 'slipway-network-'));
  const trial = new Child(inOwnNetwork({ program: '/bin/sh', args: ['-c', ':'], env: {} }, folder, [1]), () => {});
  try {
    const { ok } = await unlessAborted(trial.exited, AbortSignal.timeout(TRIAL_LIMIT_MS)).catch(() => ({ ok: false }));
    return ok ? undefined : `a network namespace could not be set up (${trial.tail[0] ?? 'no reason was given'})`;
  } finally {
    await trial.stop(0);
    await rm(folder, { recursive: true, force: true });
  }
}
