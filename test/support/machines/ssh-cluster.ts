import { existsSync } from 'node:fs';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { succeeded } from '../command.ts';
import { type Kubectl, TestHome } from '../home.ts';
import { Lab } from './lab.ts';
import type { Machine } from './machine.ts';
import { changesSince, snapshot } from './snapshot.ts';
import { KUBERNETES } from './versions.ts';

/** For `expect.poll`. Every kubectl costs CPU that the machines need. */
export const PATIENTLY = { timeout: 240_000, interval: 2000 };

/** An `ssh` cluster, `demo`, on a lab of its own, used through the command line. */
export class SshCluster {
  readonly name = 'demo';
  readonly home = new TestHome();
  readonly kubectl: Kubectl = this.home.kubectl(this.name);
  readonly lab: Lab;
  readonly #bare = new Map<Machine, Set<string>>();

  /** Boots the machines. There is no cluster on them until `create`. */
  static async onMachines(count: number) {
    const cluster = new SshCluster(await Lab.start(count));
    await Promise.all(cluster.lab.machines.map(async (one) => cluster.#bare.set(one, await snapshot(one))));
    return cluster;
  }

  private constructor(lab: Lab) {
    this.lab = this.home.afterwards.use(lab);
  }

  /** By default the first machine is the control plane, and the others are workers. */
  answersFile({ variables, ...answers }: Record<string, any> = {}) {
    const all = {
      name: this.name,
      platform: 'ssh',
      kubernetesVersion: KUBERNETES.usual,
      hosts: this.lab.machines.map(({ address }) => ({ address })),
      variables: { SSH_CONFIG: this.lab.sshConfig, ...variables },
      ...answers,
    };
    return this.home.file('servers.yaml', JSON.stringify(all));
  }

  startCreate(answers?: object, ...args: string[]) {
    return this.home.start('--json', 'cluster', 'create', '-f', this.answersFile(answers), '--timeout=14m', ...args);
  }

  async create(answers?: object, ...args: string[]) {
    return succeeded(await this.startCreate(answers, ...args).done).result;
  }

  /** `slipway --json cluster COMMAND demo … --yes` */
  start(command: string, ...args: string[]) {
    return this.home.start('--json', 'cluster', command, this.name, '--yes', '--timeout=14m', ...args);
  }

  /** Insists on success, and returns the result line. */
  async ok(command: string, ...args: string[]) {
    return succeeded(await this.start(command, ...args).done).result;
  }

  /** Its line in `cluster list`, if it exists. */
  async summary() {
    return (await this.home.ok('cluster', 'list')).clusters[0];
  }

  /** As Kubernetes has them, by name. */
  async nodes() {
    const { items } = await this.kubectl.json('get', 'nodes', '--request-timeout=10s');
    return items.map(({ metadata, spec, status }) => ({
      name: metadata.name,
      isControlPlane: 'node-role.kubernetes.io/control-plane' in metadata.labels,
      ready: status.conditions.some(({ type, status }) => type === 'Ready' && status === 'True') && !spec.unschedulable,
      version: status.nodeInfo.kubeletVersion,
    }));
  }

  /** Gives every node the image of `toolboxPod`. */
  async loadToolbox() {
    await this.ok('load', await componentFile('images', 'toolbox.tar'));
  }

  /** How the machines that are on differ from what they were when they first booted. */
  async leftovers(machines = this.lab.machines) {
    const changesOf = async (one: Machine) =>
      (await changesSince(this.#bare.get(one)!, one)).map((line) => `${one.name}: ${line}`);
    return (await Promise.all(machines.filter(({ isOn }) => isOn).map(changesOf))).flat();
  }

  /** For `onTestFailed`, since the machines and their logs go with the test. */
  readonly explain = async () => {
    const show = (title: string, { stdout, stderr }) => console.log(`--- ${title}\n${(stdout + stderr).slice(-6000)}`);
    show('warnings', await this.home.run('cluster', 'logs', this.name, '--level', 'warn'));
    if (existsSync(this.home.inCluster(this.name, 'kubeconfig'))) {
      const get = (...args: string[]) => this.kubectl.attempt('get', '-A', '--request-timeout=10s', ...args);
      show('nodes and pods', await get('nodes,pods', '-o', 'wide'));
      show('events', await get('events', '--field-selector=type=Warning'));
    }
    for (const machine of this.lab.machines.filter(({ isOn }) => isOn))
      show(machine.name, await machine.attempt('journalctl --output=cat --unit=kubelet --lines=15 | cut -c-300'));
  };

  [Symbol.asyncDispose]() {
    return this.home[Symbol.asyncDispose]();
  }
}

/** Resolves while `kubeadm init` or `kubeadm join` runs on the machine. */
export async function untilKubeadm(machine: Machine, verb: 'init' | 'join') {
  await machine.run(`until ps -C kubeadm -o args= | grep -qw ${verb}; do sleep .2; done`);
}
