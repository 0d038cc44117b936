import { randomBytes } from 'node:crypto';
import { APPLICATION_LABEL, RECORD_KEY } from '../../../shared/common/models/records.ts';
import type { Kubectl } from '../home.ts';
import { provideSharedCluster, SharedHome } from '../shared-cluster.ts';

const KINDS =
  'statefulsets,deployments,daemonsets,pods,services,configmaps,secrets,serviceaccounts,roles,rolebindings,leases,persistentvolumeclaims';

/** A model of one test file's own on the shared cluster, used through the command line. */
export class TestModel {
  readonly home = new SharedHome();
  readonly name = `team-${randomBytes(3).toString('hex')}`;
  readonly kubectl: Kubectl = this.home.kubectl('demo');

  async create() {
    await provideSharedCluster(this.home);
    this.home.namespaces.push(this.name);
    await this.home.ok('model', 'add', this.name, '--cluster', 'demo');
  }

  /** `slipway --json app COMMAND …` */
  start(command: string, ...args: string[]) {
    return this.home.start('--json', 'app', command, '-m', this.name, '--cluster', 'demo', ...args);
  }

  /** Insists on success, and returns the result line. */
  app(command: string, ...args: string[]) {
    return this.home.ok('app', command, '-m', this.name, '--cluster', 'demo', ...args);
  }

  /** Insists on that exit code, and returns the result line with its error's fields. */
  async failure(exitCode: number, command: string, ...args: string[]) {
    const { code, result, stdout } = await this.start(command, ...args).done;
    if (code !== exitCode || result.ok !== false) throw new Error(`Exit ${code}:\n${stdout.slice(-3000)}`);
    return { ...result, ...result.error };
  }

  async get(...args: string[]) {
    return this.kubectl.json('get', '-n', this.name, ...args);
  }

  /** An application's status, or with `web.unit-0`, a unit's. */
  async status(subject: string) {
    return JSON.parse((await this.get('configmap', `${subject}.status`)).data[RECORD_KEY]);
  }

  /** The names of all that has the application's label or, in the model, its name. */
  async objectsOf(application: string) {
    const inModel = await this.kubectl('get', '-n', this.name, KINDS, '-o', 'name');
    const selector = `${APPLICATION_LABEL}=${application}`;
    const clusterWide = await this.kubectl('get', 'clusterroles,clusterrolebindings', '-l', selector, '-o', 'name');
    return [
      ...inModel.split('\n').filter((name) => name.includes(application)),
      ...clusterWide.split('\n').filter((name) => name.includes(this.name)),
    ];
  }

  [Symbol.asyncDispose]() {
    return this.home[Symbol.asyncDispose]();
  }
}
