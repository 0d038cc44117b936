// The source of a move: the management cluster that the objects leave.
import { isDeepStrictEqual } from 'node:util';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { pollUntil } from '../../../../../shared/node/async/wait.ts';
import type { ObjectGraph } from './graph.ts';
import type { MoveClient } from './client.ts';
import { stillWorking, unsettled } from './readiness.ts';

/** Polled, since dozens of watches would not give one consistent set of objects. */
const POLL_MS = 500;

export class MoveSource {
  readonly client: MoveClient;
  readonly read: () => Promise<ObjectGraph>;

  constructor(client: MoveClient, read: () => Promise<ObjectGraph>) {
    this.client = client;
    this.read = read;
  }

  settled(): Promise<ObjectGraph> {
    return this.#until(({ objects }) => unsettled(objects));
  }

  /** The objects, once no controller works on them any more. */
  async atRest(): Promise<ObjectGraph> {
    let before: ObjectGraph | undefined;
    return this.#until((graph) => {
      const unchanged = before && isSame(before, graph);
      before = graph;
      return stillWorking(graph.objects) ?? (unchanged ? undefined : 'the controllers to come to rest');
    });
  }

  /** A reconcile that was under way at the pause may have made a machine, which the copy would lose. */
  async requireUnchanged(copied: ObjectGraph): Promise<void> {
    if (isSame(copied, await this.read())) return;
    throw changed('its objects changed after the pause');
  }

  #until(wait: (graph: ObjectGraph) => string | undefined): Promise<ObjectGraph> {
    const { signal, waitingFor } = this.client.context;
    const look = async (): Promise<ObjectGraph | undefined> => {
      const graph = await this.read();
      const what = wait(graph);
      if (what) waitingFor(what);
      return what ? undefined : graph;
    };
    return pollUntil(look, signal, POLL_MS);
  }
}

export function requireSettled({ objects }: ObjectGraph): void {
  const what = unsettled(objects);
  if (what) throw changed(`it was waiting for ${what}`);
}

function changed(why: string): SlipwayError {
  return new SlipwayError('cluster-changing', `The cluster was not at rest: ${why}.`, { remedy: 'Try again.' });
}

function isSame(one: ObjectGraph, other: ObjectGraph): boolean {
  const versions = ({ objects }: ObjectGraph): unknown =>
    new Map(objects.map(({ metadata }) => [metadata.uid, metadata.generation]));
  return isDeepStrictEqual(versions(one), versions(other));
}
