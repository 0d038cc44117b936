import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import type { Kubectl } from '../home.ts';

const PAUSE_MS = 200;
const PATIENCE_MS = 2000;

/** A client that creates numbered ConfigMaps one after another, and remembers which of them were acknowledged. */
export class Writer {
  readonly #prefix: string;
  readonly #server: string;
  readonly #agent: Agent;
  readonly #acknowledged: { name: string; at: number }[] = [];
  readonly #began = performance.now();
  readonly #writing: Promise<void>;
  #isStopped = false;

  constructor(kubeconfig: string, prefix: string) {
    const { clusters, users } = parse(readFileSync(kubeconfig, 'utf8'));
    const given = { ...clusters[0].cluster, ...users[0].user };
    const [ca, cert, key] = ['certificate-authority', 'client-certificate', 'client-key'].map((name) =>
      Buffer.from(given[`${name}-data`], 'base64'),
    );
    this.#prefix = prefix;
    this.#server = given.server;
    this.#agent = new Agent({ ca, cert, key, keepAlive: true });
    this.#writing = this.#keepWriting();
  }

  /** Stops, and compares what was acknowledged with what the cluster has. */
  async finish(kubectl: Kubectl) {
    await this[Symbol.asyncDispose]();
    const times = [this.#began, ...this.#acknowledged.map(({ at }) => at), performance.now()];
    const longestGapMs = Math.max(...times.slice(1).map((at, index) => at - times[index]));
    const stored = new Set((await kubectl('get', 'configmaps', '-o', 'name')).split('\n'));
    const lost = this.#acknowledged.map(({ name }) => name).filter((name) => !stored.has(`configmap/${name}`));
    const acknowledged = this.#acknowledged.length;
    const gap = `longest gap ${(longestGapMs / 1000).toFixed(1)} s`;
    console.log(`${this.#prefix}: ${acknowledged} writes acknowledged, ${lost.length} lost, ${gap}`);
    return { acknowledged, lost, longestGapMs };
  }

  async [Symbol.asyncDispose]() {
    this.#isStopped = true;
    await this.#writing;
    this.#agent.destroy();
  }

  async #keepWriting() {
    for (let number = 0; !this.#isStopped; number++) {
      const name = `${this.#prefix}-${number}`;
      if (await this.#write(name)) this.#acknowledged.push({ name, at: performance.now() });
      await sleep(PAUSE_MS);
    }
  }

  #write(name: string) {
    const options = {
      method: 'POST',
      agent: this.#agent,
      headers: { 'content-type': 'application/json' },
      signal: AbortSignal.timeout(PATIENCE_MS),
    };
    return new Promise<boolean>((resolve) => {
      request(`${this.#server}/api/v1/namespaces/default/configmaps`, options, (response) =>
        resolve(response.on('error', () => {}).resume().statusCode === 201),
      )
        .on('error', () => resolve(false))
        .end(JSON.stringify({ metadata: { name } }));
    });
  }
}
