// What every move away from the workstation begins with.
import type { Step, StepContext } from '../../../runs/run.ts';
import { handOverRepairs, takeBackRepairs } from '../../machines/hand-over.ts';
import { ensureHealthChecks } from '../../machines/health-checks.ts';
import type { ClusterSession } from '../../session/session.ts';
import { referencesTo } from './copy.ts';
import { attempt, ownSystem } from './ends.ts';
import { MoveSource, requireSettled } from './source.ts';
import { type ObjectGraph, objectsToMove } from './graph.ts';
import type { Journal } from './journal.ts';
import type { MoveContext } from './client.ts';

export class MoveOut {
  readonly #session: ClusterSession;
  readonly #journal: Journal;
  readonly #withdraw: (context: MoveContext) => Promise<void>;

  /** `withdraw` removes those of `journal.entry.sent` that have reached the target. */
  constructor(session: ClusterSession, journal: Journal, withdraw: (context: MoveContext) => Promise<void>) {
    this.#session = session;
    this.#journal = journal;
    this.#withdraw = withdraw;
  }

  source(context: MoveContext): MoveSource {
    const system = ownSystem(this.#session, context);
    return new MoveSource(system, async () => objectsToMove(await system.everything(this.#session.management.kinds)));
  }

  /** An interrupted copy may be out of date, so it is undone and not continued. */
  settleStep(check?: (graph: ObjectGraph, context: StepContext) => Promise<void>): Step {
    return {
      id: 'settle',
      title: 'Check that the cluster is at rest',
      run: async (context) => {
        context.resources.defer(() => this.#undo(context));
        if (this.#journal.entry.stage === 'copying') {
          await this.unpause(context);
          await this.#withdraw(context);
          await this.#journal.write({ stage: 'preparing', sent: [] });
        }
        await ensureHealthChecks(this.#session);
        const graph = await this.source(context).settled();
        await check?.(graph, context);
      },
    };
  }

  /** `managerMayStop`: the target is a local cluster, which is stopped like the system. */
  async pause(context: StepContext, managerMayStop = false): Promise<ObjectGraph> {
    const source = this.source(context);
    const { objects } = await source.settled();
    await this.#journal.write({ stage: 'copying' });
    await source.client.setPaused(true, objects);
    await source.atRest();
    await handOverRepairs(this.#session, managerMayStop, context);
    const graph = await source.atRest();
    requireSettled(graph);
    return graph;
  }

  announce(graph: ObjectGraph): Promise<void> {
    return this.#journal.write({ sent: referencesTo(graph.groups().flat()) });
  }

  async unpause(context: MoveContext): Promise<void> {
    const source = this.source(context);
    await takeBackRepairs(this.#session.store, source.client.kube, context);
    await source.client.setPaused(false, (await source.read()).objects);
  }

  /** Copies stay paused until the release, so it is safe to unpause the original even if they cannot be removed. */
  async #undo(context: StepContext): Promise<void> {
    if (this.#journal.entry.stage !== 'copying') return;
    const withdrawn = await attempt(
      context,
      'Paused copies may be left at the other end, until the move is resumed or taken back.',
      this.#withdraw,
    );
    const unpaused = await attempt(
      context,
      'The cluster is paused here until the move is resumed or taken back.',
      (grace) => this.unpause(grace),
    );
    if (unpaused) context.note('This workstation still manages the cluster.');
    if (withdrawn && unpaused) await this.#journal.write({ stage: 'preparing', sent: [] });
  }
}
