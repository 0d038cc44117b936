import { updateRecord, watchRecords } from '../../shared/node/juju/records.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import { RECORDS, type TaskRecord } from '../../shared/common/models/records.ts';
import type { Tasks } from '../uniter/host.ts';
import type { Home } from './home.ts';

function isUnfinished({ state }: TaskRecord): boolean {
  return state === 'pending' || state === 'running';
}

/** An application's actions and commands. */
export class TaskStore implements Tasks {
  readonly #home: Home;

  constructor(home: Home) {
    this.#home = home;
  }

  /** Reports the unfinished tasks, in the order of their arrival. */
  watch(listener: (tasks: TaskRecord[]) => void, onProblem: (message: string) => void, signal: AbortSignal): void {
    const { kube, namespace, application } = this.#home;
    const query = { namespace, application, type: 'task', onProblem } as const;
    watchRecords(kube, query, (tasks) => listener(tasks.filter(isUnfinished)), signal);
  }

  /** Fails the tasks that will never start. */
  async failUnstartable(tasks: TaskRecord[], exists: (unit: string) => boolean, signal: AbortSignal): Promise<void> {
    for (const { id, unit, state, cancelled } of tasks) {
      const why = exists(unit) ? state === 'pending' && cancelled && 'It was cancelled.' : `There is no unit ${unit}.`;
      if (why) await this.update(id, { state: 'failed', message: why }, signal);
    }
  }

  async update(id: string, change: Partial<TaskRecord>, signal: AbortSignal): Promise<boolean> {
    const { kube, namespace, application } = this.#home;
    const address = { namespace, type: 'task', name: RECORDS.task.name(application, id) } as const;
    let changed = false;
    const apply = (task: TaskRecord): TaskRecord => {
      // `changed` is already set when a write of ours arrived but its answer did not.
      const startsAgain = change.state === 'running' && task.state === 'running' && !changed;
      changed = isUnfinished(task) && !startsAgain;
      return changed ? { ...task, ...change, cancelled: task.cancelled } : task;
    };
    return (await retryTransient(() => updateRecord(kube, address, apply, signal), signal)) !== undefined && changed;
  }
}
