import { EventEmitter } from 'node:events';
import type { ForwardView } from '../../shared/common/models/forward.ts';
import type { ModelRef } from '../../shared/common/models/views.ts';

export interface OpenForward extends AsyncDisposable {
  readonly view: ForwardView;
  readonly closed: Promise<void>;
  subscribe(listener: () => void): () => void;
}

function modelKey({ target, model }: ModelRef): string {
  return JSON.stringify('cluster' in target ? [model, target.cluster] : [model, target.kubeconfig, target.context]);
}

/** The applications that the user has opened, one forward for each. They outlast a reload, and end with the app. */
export class Forwards {
  readonly #byModel = new Map<string, Map<string, OpenForward>>();
  readonly #changes = new EventEmitter<{ change: [] }>();

  find(ref: ModelRef, application: string): ForwardView | undefined {
    return this.#of(ref).get(application)?.view;
  }

  /** Takes the place of the application's earlier one. */
  async add(ref: ModelRef, forward: OpenForward): Promise<void> {
    const open = this.#of(ref);
    const { application } = forward.view;
    await using _earlier = open.get(application);
    open.set(application, forward);
    const unsubscribe = forward.subscribe(() => this.#changes.emit('change'));
    const forget = (): void => {
      unsubscribe();
      if (open.get(application) === forward) open.delete(application);
      this.#changes.emit('change');
    };
    forward.closed.then(forget, forget);
    this.#changes.emit('change');
  }

  async close(ref: ModelRef, application: string): Promise<void> {
    await this.#of(ref).get(application)?.[Symbol.asyncDispose]();
  }

  watch(ref: ModelRef, listener: (views: ForwardView[]) => void, signal: AbortSignal): void {
    const tell = (): void => listener([...this.#of(ref).values()].map(({ view }) => view));
    this.#changes.on('change', tell);
    signal.addEventListener('abort', () => this.#changes.off('change', tell));
    tell();
  }

  #of(ref: ModelRef): Map<string, OpenForward> {
    const open = this.#byModel.get(modelKey(ref)) ?? new Map<string, OpenForward>();
    this.#byModel.set(modelKey(ref), open);
    return open;
  }
}
