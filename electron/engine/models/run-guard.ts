// Ends a run whose model or cluster has gone, and keeps its clean-up from waiting for a server that does not answer.
import { SlipwayError } from '../../../shared/common/errors.ts';
import { MODEL_OPERATOR } from '../../../shared/common/models/names.ts';
import { absenceOf, watchAbsence } from '../clusters/absence.ts';
import { hasStatus, KubeError } from '../../../shared/node/kube/client.ts';
import { DEPLOYMENT, NAMESPACE, reference } from '../../../shared/node/kube/objects.ts';
import { pause } from '../../../shared/node/async/wait.ts';
import type { Step, StepContext } from '../runs/run.ts';
import { isThere, modelRemoved, ownClusterOf, type ModelConnection, watchPresence } from './presence.ts';

/** How long the API server may go without answering once the run's time is up, and only its clean-up is left. */
const SILENCE_LIMIT_MS = 3000;
const ASK_EVERY_MS = 500;

export class RunGuard {
  readonly #model: ModelConnection;
  readonly #cluster: string | undefined;
  readonly #needsModel: boolean;
  readonly #released = new AbortController();
  #stepWait: string | undefined;
  #problem: string | undefined;

  constructor(model: ModelConnection, needsModel: boolean) {
    this.#model = model;
    this.#cluster = ownClusterOf(model);
    this.#needsModel = needsModel;
  }

  start(context: StepContext, timeoutMs: number): void {
    const deadline = performance.now() + timeoutMs;
    const { signal, fail } = context;
    const onAbsence = (absence: SlipwayError): void => {
      fail(absence);
      this.#model.kube.abandon(absence);
    };
    if (this.#cluster) watchAbsence(this.#cluster, onAbsence, this.#released.signal);
    const onPresence = (isPresent: boolean): void => {
      if (!isPresent && this.#needsModel) fail(modelRemoved(this.#model.name));
      if (this.#problem) context.waitingFor(this.#stepWait ?? 'the step to end');
      this.#problem = undefined;
    };
    const onProblem = (problem: string): void => context.waitingFor((this.#problem = `the API server: ${problem}`));
    watchPresence(this.#model, onPresence, onProblem, signal);
    signal.addEventListener('abort', () => void this.#abandonOnceSilent(deadline).catch(() => undefined));
  }

  /** A step may fail on the loss of the model before a watch reports it, and its error would name only the symptom. */
  around(step: Step): Step {
    const run = async (context: StepContext): Promise<void> => {
      this.#stepWait = undefined;
      const waitingFor = (what: string): void => context.waitingFor((this.#stepWait = what));
      try {
        await step.run({ ...context, waitingFor });
      } catch (error) {
        throw (context.signal.aborted ? undefined : await this.#loss(context.signal)) ?? error;
      }
    };
    return { ...step, run };
  }

  stop(): void {
    this.#released.abort();
  }

  async #loss(signal: AbortSignal): Promise<SlipwayError | undefined> {
    const { kube, name } = this.#model;
    const absence = this.#cluster ? await absenceOf(this.#cluster) : undefined;
    if (absence || !this.#needsModel) return absence;
    const limit = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_LIMIT_MS)]);
    const refs = [reference(DEPLOYMENT, MODEL_OPERATOR, name), reference(NAMESPACE, name)];
    return Promise.all(refs.map((ref) => kube.find(ref, limit))).then(
      (found) => (isThere(found.flatMap((object) => object ?? [])) ? undefined : modelRemoved(name)),
      () => undefined,
    );
  }

  async #abandonOnceSilent(deadline: number): Promise<void> {
    const { kube, server } = this.#model;
    const { signal } = this.#released;
    // Until then a rollback may wait for a server that is restarting.
    await pause(Math.max(deadline - performance.now(), 0), signal);
    for (let heardAt = performance.now(); performance.now() - heardAt < SILENCE_LIMIT_MS;) {
      await pause(ASK_EVERY_MS, signal);
      const limit = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_LIMIT_MS)]);
      const isRefusal = (error: unknown): boolean => error instanceof KubeError && !hasStatus(error, 0);
      if (await kube.request('/version', { signal: limit }).then(() => true, isRefusal)) heardAt = performance.now();
    }
    signal.throwIfAborted();
    const remedy = 'Run the command again once it does.';
    kube.abandon(new SlipwayError('api-unreachable', `${server} does not answer.`, { remedy }));
  }
}
