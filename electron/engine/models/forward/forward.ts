// A listener on loopback whose connections go to one of an application's pods, whichever that is by then.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { codeOf, InputError, messageOf } from '../../../../shared/common/errors.ts';
import type { ForwardView } from '../../../../shared/common/models/forward.ts';
import { selectorText } from '../../../../shared/node/juju/labels.ts';
import { compareOwners } from '../../../../shared/common/models/relations.ts';
import { watchAbsence } from '../../clusters/absence.ts';
import type { Pod } from '../../../../shared/node/kube/core-types.ts';
import { isTrue, POD, type Service, SERVICE, type ServicePort } from '../../../../shared/node/kube/objects.ts';
import { forwardConnection } from '../../../../shared/node/kube/pods/port-forward.ts';
import { watchRecords } from '../../../../shared/node/juju/records.ts';
import { watchKind } from '../../../../shared/node/kube/watch.ts';
import { LOOPBACK } from '../../../../shared/node/process/ports.ts';
import { unlessAborted } from '../../../../shared/node/async/wait.ts';
import type { Model } from '../open-model.ts';
import { ownClusterOf } from '../presence.ts';
import { portInPod, schemeOf, tcpPorts } from './ports.ts';

const LISTEN_FAULTS: Record<string, string> = { EADDRINUSE: 'it is in use', EACCES: 'you may not use it' };

export class Forward implements AsyncDisposable {
  /** Resolves when the forward has been disposed of, or its application or its cluster has gone. */
  readonly closed: Promise<void>;
  readonly #model: Model;
  readonly #server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => void this.#carry(client));
  readonly #clients = new Set<Socket>();
  readonly #listeners = new Set<(view: ForwardView) => void>();
  readonly #ended = new AbortController();
  #view: ForwardView;
  #ports: ServicePort[];
  #pod: Pod | undefined;

  constructor(model: Model, application: string, port: number, ports: ServicePort[]) {
    this.#model = model;
    this.#ports = ports;
    this.#view = { application, port, ports: ports.map((one) => one.port), localPort: 0, url: '' };
    this.closed = once(this.#ended.signal, 'abort').then(() => {
      for (const client of this.#clients) client.destroy();
      return new Promise((resolve) => this.#server.close(() => resolve()));
    });
  }

  get view(): ForwardView {
    return this.#view;
  }

  /** Why the forward is closed. */
  get ending(): unknown {
    return this.#ended.signal.reason;
  }

  subscribe(listener: (view: ForwardView) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Resolves once it listens and knows the application's pods. */
  async start(wantedPort: number | undefined, signal: AbortSignal): Promise<void> {
    await unlessAborted(this.#follow(), signal);
    this.#ended.signal.throwIfAborted();
    try {
      await once(this.#server.listen(wantedPort ?? 0, LOOPBACK), 'listening');
    } catch (error) {
      const why = LISTEN_FAULTS[codeOf(error) ?? ''] ?? messageOf(error);
      throw new InputError('port-unavailable', `Cannot listen on port ${wantedPort ?? 0} of this machine: ${why}.`, {
        remedy: 'Name another with --local-port, or none to get a free one.',
      });
    }
    this.#server.on('error', (error) => this.#update({ problem: messageOf(error) }));
    const { port: localPort } = this.#server.address() as AddressInfo;
    this.#update({ localPort, url: `${schemeOf(this.#view.port, this.#ports)}://${LOOPBACK}:${localPort}/` });
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#ended.abort();
    return this.closed;
  }

  #follow(): Promise<void> {
    const { kube, name: namespace, labels } = this.#model;
    const { application } = this.#view;
    const { signal } = this.#ended;
    const listed = Promise.withResolvers<void>();
    const labelSelector = selectorText(labels.workload(application));
    const onPods = (pods: Pod[]): void => {
      this.#choosePod(pods);
      listed.resolve();
    };
    const onService = ([service]: Service[]): void => {
      this.#ports = tcpPorts(service);
      this.#update({ ports: this.#ports.map(({ port }) => port) });
    };
    const onRecords = (records: unknown[]): void => {
      if (records.length > 0) return;
      this.#end(
        new InputError('no-such-application', `"${application}" has been removed.`, { remedy: 'Deploy it again.' }),
      );
    };
    const cluster = ownClusterOf(this.#model);
    if (cluster) watchAbsence(cluster, (absence) => this.#end(absence), signal);
    const onProblem = (problem: string): void => this.#update({ pod: (this.#pod = undefined), problem });
    watchKind(kube, { ...POD, namespace, labelSelector, onProblem }, onPods, signal);
    watchKind(kube, { ...SERVICE, namespace, fieldSelector: `metadata.name=${application}` }, onService, signal);
    watchRecords(kube, { namespace, application, type: 'application' }, onRecords, signal);
    return unlessAborted(listed.promise, signal);
  }

  #end(reason: Error): void {
    this.#update({ pod: undefined, problem: reason.message });
    this.#ended.abort(reason);
  }

  /** Stays with one pod for as long as it can, since a session may live in that pod's memory. */
  #choosePod(pods: Pod[]): void {
    const running = pods
      .filter(({ status, metadata }) => status?.phase === 'Running' && !metadata.deletionTimestamp)
      .sort((a, b) => compareOwners(a.metadata.name, b.metadata.name));
    // A workload that waits to be set up on its own page may never be ready before that.
    const ready = running.filter((pod) => isTrue(pod, 'Ready'));
    const best = ready.length > 0 ? ready : running;
    const pod = best.find(({ metadata }) => metadata.name === this.#view.pod) ?? best[0];
    const isOther = pod?.metadata.uid !== this.#pod?.metadata.uid;
    this.#pod = pod;
    if (isOther) this.#update({ pod: pod?.metadata.name, problem: undefined });
  }

  async #carry(client: Socket): Promise<void> {
    this.#clients.add(client);
    client.on('error', () => undefined).on('close', () => this.#clients.delete(client));
    const { kube, name: namespace } = this.#model;
    const { signal } = this.#ended;
    try {
      const pod = this.#pod;
      if (!pod) throw new Error(`"${this.#view.application}" has no pod that is running.`);
      const target = { namespace, pod: pod.metadata.name, port: portInPod(this.#view.port, this.#ports, pod) };
      await forwardConnection(kube, target, client, { onAnswer: () => this.#update({ problem: undefined }), signal });
      client.resume().end();
    } catch (error) {
      if (!signal.aborted) this.#update({ problem: messageOf(error) });
      client.destroy();
    }
  }

  #update(change: Partial<ForwardView>): void {
    const view = { ...this.#view, ...change };
    if (JSON.stringify(view) === JSON.stringify(this.#view)) return;
    this.#view = view;
    for (const listener of this.#listeners) listener(view);
  }
}
