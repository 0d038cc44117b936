import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { MACHINE_USER, machineRoot } from '../../../scripts/setup/machine-root.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { readProc } from '../../../shared/node/os/proc.ts';
import { Started, succeeded } from '../command.ts';
import { delegateCgroups, thawCgroups } from './cgroups.ts';
import { firstWords, output, scriptText, TOOLS } from './shell.ts';

export const IDS_PER_MACHINE = 65_536;
const BOOT_LIMIT_MS = 180_000;

/**
 * Waits for its ids, cgroups and cable. The signal at its parent's death is set only then, because gaining the rights
 * of the namespace's root clears it.
 */
const WHEN_WIRED = `echo unshared; read _
exec setpriv --pdeathsig KILL unshare --mount --pid --uts --ipc --cgroup --fork --kill-child sh -c "$@" >&2 </dev/null`;

/** A machine's place in its lab. */
export interface Place {
  name: string;
  ip: string;
  folder: string;
  /** The id that its root has on this computer, where it is nobody. */
  firstId: number;
  cgroups: string[];
  /** Runs `ip` where the bridge is. */
  ipAtBridge: (...args: string[]) => Promise<unknown>;
}

function greets(ip: string) {
  const socket = connect({ host: ip, port: 22, signal: AbortSignal.timeout(2000) });
  return once(socket, 'data')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** A Debian server made of namespaces. */
export class Machine {
  readonly name: string;
  readonly ip: string;
  /** What `ssh` takes, with the lab's `sshConfig`. The same key also admits root. */
  readonly address: string;
  readonly #place: Place;
  readonly #port: string;
  #power: { child: ChildProcess; cgroups: string[] } | undefined;
  #boots = 0;

  constructor(place: Place) {
    this.name = place.name;
    this.ip = place.ip;
    this.address = `${MACHINE_USER}@${place.ip}`;
    this.#place = place;
    this.#port = `port${place.ip.split('.')[3]}`;
  }

  /** The pid of its systemd on this computer. */
  get pid() {
    const holder = this.#power?.child.pid;
    const pid = holder && Number(readProc(`${holder}/task/${holder}/children`));
    if (!pid) throw new Error(`${this.name} is off.`);
    return pid;
  }

  get isOn() {
    return this.#power !== undefined;
  }

  /** Resolves when sshd answers. */
  async powerOn() {
    if (this.isOn) return;
    const { folder, firstId, cgroups, ipAtBridge } = this.#place;
    const log = join(folder, 'console.log');
    const descriptors = [openSync(log, 'w'), openSync(machineRoot(), 'r')];
    const asNobody = [`--reuid=${firstId}`, `--regid=${firstId}`, '--clear-groups'];
    const boot = ['sh', '-ec', WHEN_WIRED, 'sh', scriptText('boot.sh'), 'boot', MACHINE_USER];
    const child = spawn('setpriv', [...asNobody, 'unshare', '--user', '--net', ...boot], {
      cwd: folder,
      env: TOOLS,
      stdio: ['pipe', 'pipe', ...descriptors],
      detached: true,
    });
    descriptors.forEach((descriptor) => closeSync(descriptor));
    // The kernel frees a dead namespace's interfaces late, and the next boot needs the name.
    const unplug = () => ipAtBridge('link', 'delete', this.#port).catch(() => {});
    child.once('exit', () => void unplug().then(() => (this.#power = undefined)));
    // New ones for each boot, as systemd expects to find its cgroup empty.
    const boots = ++this.#boots;
    const ownCgroups = cgroups.map((parent) => join(parent, `${this.name}-${boots}`));
    this.#power = { child, cgroups: ownCgroups };

    await firstWords(child);
    for (const map of ['uid_map', 'gid_map'])
      writeFileSync(`/proc/${child.pid}/${map}`, `0 ${firstId} ${IDS_PER_MACHINE}`);
    delegateCgroups(ownCgroups, firstId, child.pid!);
    const mac = ['02', '00', ...this.ip.split('.').map((part) => Number(part).toString(16).padStart(2, '0'))].join(':');
    const peer = ['peer', 'name', 'eth0', 'address', mac, 'netns', String(child.pid)];
    await ipAtBridge('link', 'add', this.#port, 'up', 'master', 'bridge0', 'type', 'veth', ...peer);
    child.stdin!.end('\n');

    const answers = () => {
      if (!this.isOn) throw new Error(`${this.name} did not boot:\n${readFileSync(log, 'utf8')}`);
      return greets(this.ip);
    };
    await pollUntil(answers, AbortSignal.timeout(BOOT_LIMIT_MS), 200);
  }

  /** Pulls the plug: no process gets a warning. The disk stays. */
  async powerOff() {
    if (!this.#power) return;
    const { child } = this.#power;
    // The cable first, or peers would hear of each closed connection, as they never do of a real power cut.
    await this.cut().catch(() => {});
    // Its systemd if it has one yet, since the holder then ends only when every process has gone.
    const pid = Number(readProc(`${child.pid}/task/${child.pid}/children`));
    if (pid) process.kill(pid, 'SIGKILL');
    else child.kill('SIGKILL');
    await this.#untilOff();
  }

  /** Shuts down in order, and boots again. */
  async reboot() {
    await this.attempt('systemctl reboot');
    await this.#untilOff();
    await this.powerOn();
  }

  /** Drops all that it sends and is sent, while it keeps running and sees its link up. */
  async cut() {
    await this.#place.ipAtBridge('link', 'set', this.#port, 'nomaster');
  }

  async reconnect() {
    await this.#place.ipAtBridge('link', 'set', this.#port, 'master', 'bridge0');
  }

  /** Starts a shell script as root, with no SSH, so it works on a machine that is cut off. */
  start(script: string, input?: string) {
    return new Started(['nsenter', `--target=${this.pid}`, '--all', 'sh', '-ec', script], TOOLS, input);
  }

  /** Resolves however the script exits. */
  attempt(script: string, input?: string) {
    return this.start(script, input).done;
  }

  /** Insists on success, and returns the script's output. */
  async run(script: string, input?: string) {
    return succeeded(await this.attempt(script, input)).stdout;
  }

  /** Runs a program of this computer, which the machine may lack, in the machine's network. */
  inNetwork(...command: string[]) {
    return output('nsenter', `--target=${this.pid}`, '--net', ...command);
  }

  async #untilOff() {
    const isOff = async () => {
      await thawCgroups(this.#power?.cgroups ?? []);
      return !this.isOn;
    };
    await pollUntil(isOff, AbortSignal.timeout(BOOT_LIMIT_MS), 250);
  }
}
