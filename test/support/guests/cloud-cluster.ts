import { existsSync } from 'node:fs';
import { succeeded } from '../command.ts';
import { type Kubectl, TestHome } from '../home.ts';
import { type CloudStarter, type Guests, startGuests } from './guests.ts';

const LIMIT = '--timeout=10m';

/** A cluster, `demo`, on an emulated cloud with real guests, used through the command line. */
export class CloudCluster {
  readonly name = 'demo';
  readonly home = new TestHome();
  readonly kubectl: Kubectl = this.home.kubectl(this.name);
  readonly guests: Guests;

  /** Starts the cloud. There is no cluster until `create`. */
  static async on(cloud: CloudStarter) {
    return new CloudCluster(await startGuests(cloud));
  }

  private constructor(guests: Guests) {
    this.guests = this.home.afterwards.use(guests);
    for (const name of Object.keys(this.home.env)) if (name.startsWith('AWS_')) delete this.home.env[name];
    Object.assign(this.home.env, guests.cloud.env, { HOME: this.home.file('') });
  }

  /** Neither Calico nor a CSI driver can run here. */
  create(kubernetesVersion: string, more: object = {}) {
    const { platform, variables: own, createArgs } = this.guests.cloud;
    const variables = { ...own(kubernetesVersion), POD_NETWORK: 'flannel', CLUSTER_STORAGE: 'local-path' };
    const answers = JSON.stringify({ name: this.name, platform, kubernetesVersion, variables, ...more });
    return this.home.ok('cluster', 'create', '-f', this.home.file('demo.yaml', answers), LIMIT, ...createArgs);
  }

  /** `slipway --json cluster COMMAND demo … --yes` */
  start(command: string, ...args: string[]) {
    return this.home.start('--json', 'cluster', command, this.name, '--yes', LIMIT, ...args);
  }

  /** Insists on success, and returns the result line. */
  async ok(command: string, ...args: string[]) {
    return succeeded(await this.start(command, ...args).done).result;
  }

  /** As Kubernetes has them, control planes first, each with the guest that its providerID names. */
  async nodes() {
    const { items } = await this.kubectl.json('get', 'nodes', '--request-timeout=20s');
    const nodes = items.map(async ({ metadata, spec, status }: any) => ({
      name: metadata.name,
      isControlPlane: 'node-role.kubernetes.io/control-plane' in metadata.labels,
      ready: status.conditions.some(({ type, status }: any) => type === 'Ready' && status === 'True'),
      version: status.nodeInfo.kubeletVersion,
      address: status.addresses.find(({ type }: any) => type === 'InternalIP')?.address,
      guest: this.guests.machines.get((await this.guests.cloud.instanceOf(spec.providerID ?? '')) ?? ''),
    }));
    return (await Promise.all<any>(nodes)).sort((a, b) => b.isControlPlane - a.isControlPlane);
  }

  /** For a failed test, since the guests and their logs go with it. */
  readonly explain = async () => {
    const show = (title: string, { stdout, stderr }) => console.log(`--- ${title}\n${(stdout + stderr).slice(-6000)}`);
    show('warnings', await this.home.run('cluster', 'logs', this.name, '--level', 'warn'));
    if (existsSync(this.home.inCluster(this.name, 'kubeconfig'))) {
      const get = (...args: string[]) => this.kubectl.attempt('get', '-A', '--request-timeout=10s', ...args);
      show('nodes and pods', await get('nodes,pods', '-o', 'wide'));
      show('events', await get('events', '--field-selector=type=Warning'));
    }
    const logs = `tail -n 15 /var/log/cloud-init-output.log; journalctl --output=cat --unit=kubelet --lines=10
      tail -n 8 /var/log/pods/*-cloud-controller-*/*/*.log /var/log/pods/*-cpi-*/*/*.log`;
    for (const machine of this.guests.lab.machines.filter(({ isOn }) => isOn))
      show(machine.name, await machine.attempt(`{ set +e; ${logs}; } 2>/dev/null | cut -c-300`));
  };

  [Symbol.asyncDispose]() {
    return this.home[Symbol.asyncDispose]();
  }
}
