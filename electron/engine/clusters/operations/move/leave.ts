// What every move away from the workstation begins with.
import type { Step, StepContext } from '../../../runs/run.ts';
import type { ClusterSession } from '../../session/session.ts';
import { referencesTo } from './copy.ts';
import { attempt, ownSystem } from './ends.ts';
import { Giver, requireSettled } from './source.ts';
import { type ObjectGraph, whatTravels } from './graph.ts';
import type { Journal } from './journal.ts';
import type { MoveContext } from './client.ts';

export class Leaving {
  readonly #session: ClusterSession;
  readonly #journal: Journal;
  readonly #withdraw: (context: MoveContext) => Promise<void>;

  /** `withdraw` removes whatever of `journal.entry.sent` has arrived at the other end. */
  constructor(session: ClusterSession, journal: Journal, withdraw: (context: MoveContext) => Promise<void>) {
    this.#session = session;
    this.#journal = journal;
    this.#withdraw = withdraw;
  }

  giver(context: MoveContext): Giver {
    const system = ownSystem(this.#session, context);
    return new Giver(system, async () => whatTravels(await system.everything(this.#session.management.kinds)));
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
        const graph = await this.giver(context).settled();
        await check?.(graph, context);
      },
    };
  }

  async pause(context: StepContext): Promise<ObjectGraph> {
    const giver = this.giver(context);
    const { objects } = await giver.settled();
    await this.#journal.write({ stage: 'copying' });
    await giver.manager.setPaused(true, objects);
    const graph = await giver.atRest();
    requireSettled(graph);
    return graph;
  }

  announce(graph: ObjectGraph): Promise<void> {
    return this.#journal.write({ sent: referencesTo(graph.groups().flat()) });
  }

  async unpause(context: MoveContext): Promise<void> {
    const giver = this.giver(context);
    await giver.manager.setPaused(false, (await giver.read()).objects);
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
