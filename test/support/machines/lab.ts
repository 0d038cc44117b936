import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, constants, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { MACHINE_USER, machineRoot } from '../../../scripts/setup/machine-root.ts';
import { isRoot, os } from '../../../shared/node/os/index.ts';
import { portOf } from '../../../shared/node/process/ports.ts';
import { isAccessible } from '../../../shared/node/process/programs.ts';
import { makeLabCgroups, parentCgroups, weighLabCgroups } from './cgroups.ts';
import { IDS_PER_MACHINE, Machine } from './machine.ts';
import { type CloudInit, type MachineImage, makeKey, writeOwnFiles } from './own-files.ts';
import { firstWords, output, scriptText, TOOLS } from './shell.ts';

/** A lab's number completes each of these. */
const NAME = 'slipway-lab-';
const FOLDER = `/var/tmp/${NAME}`;
const NETWORK = '10.200.';
const INTERFACE = 'lab';

/** Above the ranges that systemd and `useradd` give out. */
const FIRST_ID = 1_879_048_192;
const MOST_MACHINES = 16;

/** A socket stays in the network namespace that it was made in, whichever process then holds it. */
const PASS_LISTENER = `const [host, port] = process.argv.slice(1);
  const server = require('node:net').createServer().listen({ host, port }, () => process.send('', server, process.exit));`;

interface Addition {
  name?: string;
  /** In place of the next free one. */
  ip?: string;
  cloudInit?: CloudInit;
  image?: MachineImage;
}

/** Why machines cannot boot here, for `describe.skipIf`. */
export function labObstacle() {
  if (!os.isLinux || !isRoot()) return 'Test machines need root on Linux.';
  if (!parentCgroups().every((path) => isAccessible(path, constants.W_OK)))
    return 'Test machines need cgroups that we may write.';
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo' && !name.startsWith(INTERFACE)))
    return 'Test machines need a network namespace with no way out, as `npm test` makes.';
  return undefined;
}

/** Machines on a bridge with no way out. This process, and all that it starts, can reach them. */
export class Lab {
  readonly machines: Machine[] = [];
  readonly folder: string;
  /** For `ssh -F` and the variable `SSH_CONFIG`. It also knows each machine by its name. */
  readonly sshConfig: string;
  /** Holds the key of every machine. */
  readonly knownHosts: string;
  /** An address of the subnet that no machine has. */
  readonly virtualIp: string;
  readonly #keeper: ChildProcess;
  readonly #gone: Promise<unknown>;
  readonly #number: number;
  readonly #cgroups: string[];
  #authorizedKey = '';
  #added = 0;

  /** Boots `count` bare machines, named `host1` and so on. */
  static async start(count: number) {
    const obstacle = labObstacle();
    if (obstacle) throw new Error(obstacle);
    if (!existsSync(machineRoot())) throw new Error('Test machines have no Debian yet. Run `npm run setup`.');
    const prefixes = [FOLDER, NETWORK, ...parentCgroups().map((parent) => join(parent, NAME))];
    const keeper = spawn('unshare', ['--net', 'sh', '-c', scriptText('keeper.sh'), 'keeper', ...prefixes], {
      env: TOOLS,
      stdio: ['pipe', 'pipe', 'inherit'],
      detached: true,
    });
    await using stack = new AsyncDisposableStack();
    const lab = stack.use(new Lab(keeper, Number(await firstWords(keeper))));
    await lab.#open();
    await Promise.all(Array.from({ length: count }, () => lab.add()));
    lab.machines.sort((a, b) => a.ip.localeCompare(b.ip));
    stack.move();
    return lab;
  }

  private constructor(keeper: ChildProcess, number: number) {
    this.#keeper = keeper;
    this.#gone = once(keeper, 'exit');
    this.#number = number;
    this.#cgroups = parentCgroups().map((parent) => join(parent, NAME + number));
    this.folder = FOLDER + number;
    this.sshConfig = join(this.folder, 'ssh_config');
    this.knownHosts = join(this.folder, 'known_hosts');
    this.virtualIp = this.ip(100);
  }

  /** 1 is the gateway and 2 is this process. Machines start at 11. */
  ip(last: number) {
    return `${NETWORK}${this.#number}.${last}`;
  }

  /** Boots one more. cloud-init runs only on a machine that is given `cloudInit` or `image`, and may not have finished yet. */
  async add({ name, ip, cloudInit, image }: Addition = {}) {
    const index = this.#added++;
    if (index >= MOST_MACHINES) throw new Error(`A lab holds at most ${MOST_MACHINES} machines.`);
    name ??= `host${index + 1}`;
    ip ??= this.ip(11 + index);
    const folder = join(this.folder, name);
    // Each has ids of its own, because the kernel counts keyrings and inotify instances by user.
    const firstId = FIRST_ID + (this.#number * MOST_MACHINES + index) * IDS_PER_MACHINE;
    const identity = { name, ip, gateway: this.ip(1), authorizedKey: this.#authorizedKey, cloudInit, image };
    appendFileSync(this.knownHosts, `${ip} ${await writeOwnFiles(join(folder, 'own'), identity)}\n`);
    appendFileSync(this.sshConfig, `Host ${name}\n  HostName ${ip}\n  User ${MACHINE_USER}\n`);
    await output('chown', '-R', `${firstId}:${firstId}`, folder);
    if (image) symlinkSync(image.programs, join(folder, 'programs'));

    const machine = new Machine({ name, ip, folder, firstId, cgroups: this.#cgroups, ipAtBridge: this.#ipAtBridge });
    this.machines.push(machine);
    weighLabCgroups(this.#cgroups, this.machines.filter(({ isOn }) => isOn).length + 1);
    await machine.powerOn();
    return machine;
  }

  /** Has `server` listen in the lab's own network namespace, at the gateway's address or another. Returns its URL's host. */
  async serve(server: Server, host = this.ip(1), port = 0) {
    await this.#ipAtBridge('address', 'replace', `${host}/24`, 'dev', 'bridge0');
    const command = [`--target=${this.#keeper.pid}`, '--net', process.execPath, '-e', PASS_LISTENER, host, `${port}`];
    const child = spawn('nsenter', command, { env: TOOLS, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    const [, listener] = await Promise.race([once(child, 'message'), once(child, 'close')]);
    if (!listener) throw new Error(`The lab cannot listen on ${host}.`);
    await once(server.listen(listener), 'listening');
    return `${host}:${portOf(server)}`;
  }

  readonly #ipAtBridge = (...args: string[]) =>
    output('nsenter', `--target=${this.#keeper.pid}`, '--net', 'ip', ...args);

  async #open() {
    makeLabCgroups(this.#cgroups);
    const cable = INTERFACE + this.#number;
    const peer = ['peer', 'name', 'workstation', 'netns', String(this.#keeper.pid)];
    await output('ip', 'link', 'add', cable, 'up', 'type', 'veth', ...peer);
    await output('ip', 'address', 'add', `${this.ip(2)}/24`, 'dev', cable);
    await this.#ipAtBridge('link', 'set', 'workstation', 'up', 'master', 'bridge0');

    const key = join(this.folder, 'key');
    this.#authorizedKey = await makeKey(key);
    const settings = [
      `IdentityFile ${key}`,
      'IdentitiesOnly yes',
      'IdentityAgent none',
      `UserKnownHostsFile ${this.knownHosts}`,
      'GlobalKnownHostsFile /dev/null',
      // The default exchange costs ten times the CPU, and here both ends share it.
      'KexAlgorithms curve25519-sha256',
    ];
    writeFileSync(this.sshConfig, `${settings.join('\n')}\n`);
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.machines.map((machine) => machine.powerOff()));
    this.#keeper.stdin!.end();
    await this.#gone;
  }
}
