// A vSphere cluster on vcsim. Each command first brings about the state that it needs, and always has work to do.
import { NODE } from '../../shared/node/kube/objects.ts';
import { type Guest, startGuest } from '../support/clouds/guest.ts';
import { startVcsim, type Vcsim } from '../support/clouds/vcsim.ts';
import { succeeded } from '../support/command.ts';
import { TestHome } from '../support/home.ts';
import { ownTemporaryFolder } from './leftovers.ts';

const FIRST = { workers: 1, version: 'v1.34.0' };

export class EmulatedCloud {
  readonly home = new TestHome();
  readonly temporary = ownTemporaryFolder(this.home);
  readonly vcsim: Vcsim;
  /** What the last command asked for. */
  wanted = FIRST;
  #guest: Guest | undefined;
  #last: string[] = [];

  constructor(vcsim: Vcsim) {
    this.vcsim = this.home.afterwards.use(vcsim);
    this.home.afterwards.defer(async () => this.#guest?.[Symbol.asyncDispose]());
    Object.assign(this.home.env, vcsim.env);
  }

  static start = async () => new EmulatedCloud(await startVcsim());

  async summary() {
    return (await this.home.ok('cluster', 'list')).clusters[0];
  }

  async isAsWanted() {
    const summary = await this.summary();
    return summary?.nodes === this.wanted.workers && summary.kubernetesVersion === this.wanted.version;
  }

  async nodes() {
    const { items } = await (await this.#guest!.kube()).list<any>(NODE);
    return items.map(({ metadata, spec, status }) => ({
      name: metadata.name,
      uuid: spec.providerID.replace('vsphere://', ''),
      version: status.nodeInfo.kubeletVersion,
    }));
  }

  async create() {
    if (await this.summary()) succeeded(await (await this.delete()).done);
    // A guest serves one cluster's authority.
    await this.#guest?.[Symbol.asyncDispose]();
    const guest = (this.#guest = await startGuest({
      home: this.home,
      name: 'demo',
      onMachine: this.vcsim.giveAddress,
    }));
    const { workers, version } = (this.wanted = FIRST);
    const variables = { ...this.vcsim.variables, ...guest.variables, CONTROL_PLANE_ENDPOINT_PORT: String(guest.port) };
    const answers = { name: 'demo', platform: 'vsphere', kubernetesVersion: version, workers, variables };
    return this.#start('create', '-f', this.home.file('demo.yaml', JSON.stringify(answers)));
  }

  async scale() {
    await this.#provide();
    this.wanted = { ...this.wanted, workers: this.wanted.workers === 1 ? 2 : 1 };
    return this.#start('scale', 'demo', '--workers', String(this.wanted.workers));
  }

  async upgrade() {
    await this.#provide();
    const patch = Number(this.wanted.version.split('.')[2]) + 1;
    this.wanted = { ...this.wanted, version: `v1.34.${patch}` };
    const image = patch % 2 ? this.vcsim.nextTemplate : this.vcsim.variables.VSPHERE_TEMPLATE;
    return this.#start('upgrade', 'demo', '--to', this.wanted.version, '--set', `VSPHERE_TEMPLATE=${image}`);
  }

  async delete() {
    await this.#provide();
    return this.#start('delete', 'demo', '--yes');
  }

  async resume() {
    succeeded(await this.#start('resume', 'demo').done);
  }

  again() {
    return this.#start(...this.#last);
  }

  [Symbol.asyncDispose]() {
    return this.home[Symbol.asyncDispose]();
  }

  async #provide() {
    if (!(await this.summary())) succeeded(await (await this.create()).done);
  }

  #start(...words: string[]) {
    this.#last = words;
    return this.home.start('--json', 'cluster', ...words, '--timeout', '6m');
  }
}
