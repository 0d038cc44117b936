// The provider's connections, and what it has learnt of and done to each host since it started.
import type { HostAnswer } from '../../shared/common/answers.ts';
import { SlipwayError } from '../../shared/common/errors.ts';
import { hostSource, type PlacedHost } from '../../shared/common/hosts.ts';
import { Semaphore } from '../../shared/node/async/semaphore.ts';
import { describeProgress, type Progress } from '../../electron/engine/components/install/job.ts';
import { cleanHost } from '../../electron/engine/platforms/ssh/host/clean.ts';
import { type HostFacts, inspectHost } from '../../electron/engine/platforms/ssh/host/facts.ts';
import { prepareHost } from '../../electron/engine/platforms/ssh/host/prepare.ts';
import { SshHost } from '../../electron/engine/platforms/ssh/host/ssh-host.ts';
import { keptImages } from '../../electron/engine/platforms/ssh/kept-images.ts';
import { hostPayload } from '../../electron/engine/platforms/ssh/payload.ts';

/** They all share this computer's uplink. */
const SENDING_AT_ONCE = 16;

export interface Preparation {
  owner: string;
  version: string;
  virtualIp: string | undefined;
}

export class Server {
  readonly ssh: SshHost;
  readonly #sending: Semaphore;
  readonly #stateFolder: string;
  readonly #turns = new Semaphore(1);
  #facts: HostFacts | undefined;
  #preparedFor: string | undefined;

  constructor(ssh: SshHost, sending: Semaphore, stateFolder: string) {
    this.#stateFolder = stateFolder;
    this.ssh = ssh;
    this.#sending = sending;
  }

  async facts(signal: AbortSignal): Promise<HostFacts> {
    return (this.#facts ??= await inspectHost(this.ssh, { signal }));
  }

  async nodeAddress({ nodeAddress }: HostAnswer, signal: AbortSignal): Promise<string> {
    const address = nodeAddress ?? (await this.facts(signal)).defaultAddress;
    if (address) return address;
    throw new SlipwayError('no-node-address', `${this.ssh.address} has no default route to take its address from.`, {
      remedy: 'Give it a default route, or a `nodeAddress` in the answers.',
    });
  }

  isPrepared(host: PlacedHost, preparation: Preparation): boolean {
    return this.#preparedFor === JSON.stringify([host.role, preparation]);
  }

  prepare(host: PlacedHost, preparation: Preparation, signal: AbortSignal): Promise<void> {
    const { role } = host;
    const { owner, version } = preparation;
    const virtualIp = role === 'control-plane' ? preparation.virtualIp : undefined;
    let activity = '';
    const report = (progress: Progress): void => {
      if (activity !== progress.activity) this.ssh.log(`Making its programs: ${describeProgress(progress)}.`);
      activity = progress.activity;
    };
    return this.#turns.run(async () => {
      if (this.isPrepared(host, preparation)) return;
      const payload = await hostPayload({ version, role, virtualIp: virtualIp !== undefined }, { signal, report });
      payload.images.push(...(await keptImages(this.#stateFolder, signal)));
      await this.#sending.run(() => prepareHost(this.ssh, { owner, payload, virtualIp, signal }), signal);
      this.#preparedFor = JSON.stringify([role, preparation]);
    }, signal);
  }

  clean(owner: string, keepStorage: boolean, signal: AbortSignal): Promise<void> {
    return this.#turns.run(async () => {
      this.forget();
      await cleanHost(this.ssh, { owner, keepStorage, signal });
    }, signal);
  }

  /** A host that is shutting down lets us in for a while yet, but starts no service. It is waited for as if it were off. */
  async refuseIfStopping(signal: AbortSignal): Promise<void> {
    if ((await this.ssh.run('systemctl is-system-running || true', { signal })) !== 'stopping') return;
    throw new SlipwayError('host-unreachable', `${this.ssh.address} is shutting down.`, {
      remedy: 'Check that it comes back.',
    });
  }

  /** After a failure the host may have been changed, or reinstalled. */
  forget(): void {
    this.#facts = this.#preparedFor = undefined;
  }
}

export class Hosts {
  readonly #configFile: string | undefined;
  readonly #stateFolder: string;
  readonly #servers = new Map<string, Server>();
  readonly #sending = new Semaphore(SENDING_AT_ONCE);

  constructor(configFile: string | undefined, stateFolder: string) {
    this.#stateFolder = stateFolder;
    this.#configFile = configFile;
  }

  at(host: HostAnswer): Server {
    const log = (line: string): void => console.log(`${hostSource(host)}: ${line}`);
    const server =
      this.#servers.get(host.address) ??
      new Server(new SshHost(host.address, { configFile: this.#configFile, log }), this.#sending, this.#stateFolder);
    this.#servers.set(host.address, server);
    return server;
  }
}
