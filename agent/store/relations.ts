import { listRecords } from '../../shared/node/juju/records.ts';
import { changeBag, leaveRelation, listRelations, watchRelations } from '../../shared/node/juju/relations.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import { unlessAborted } from '../../shared/node/async/wait.ts';
import type { DataBag, ModelRelations } from '../../shared/common/models/relations.ts';
import { afterChange } from '../relations/bag.ts';
import type { Goals, RelationChange, RelationStore } from '../relations/relation.ts';
import type { Home } from './home.ts';

const isSameBag = (one: DataBag, other: DataBag): boolean =>
  one.relation === other.relation && one.owner === other.owner;

/** A model's relations, for the units of one application. */
export class KubernetesRelations implements RelationStore {
  readonly #home: Home;
  #watched: ModelRelations = { relations: [], bags: [] };
  /** Bags written here that the watch has not yet shown. Without them a unit could report idle before its own change. */
  #ahead: DataBag[] = [];

  constructor(home: Home) {
    this.#home = home;
  }

  /** Resolves once `lastSeen` can be trusted. */
  watch(onChange: () => void, onProblem: (message: string) => void, signal: AbortSignal): Promise<void> {
    const listed = Promise.withResolvers<void>();
    const listener = (model: ModelRelations): void => {
      this.#watched = model;
      this.#dropOvertaken();
      listed.resolve();
      onChange();
    };
    watchRelations({ ...this.#home, onProblem }, listener, signal);
    return unlessAborted(listed.promise, signal);
  }

  lastSeen(): ModelRelations {
    const { relations, bags } = this.#watched;
    const ahead = this.#ahead;
    return { relations, bags: [...bags.filter((bag) => !ahead.some((own) => isSameBag(own, bag))), ...ahead] };
  }

  read(ids: readonly number[], signal: AbortSignal): Promise<ModelRelations> {
    return retryTransient(() => listRelations(this.#home, signal, ids), signal);
  }

  async apply(change: RelationChange, signal: AbortSignal): Promise<void> {
    const home = this.#home;
    if ('leave' in change)
      return retryTransient(() => leaveRelation(home, { relation: change.leave, owner: change.unit }, signal), signal);
    const bag = await retryTransient(
      () => changeBag(home, change, (stored) => afterChange(stored, change), signal),
      signal,
    );
    if (bag) this.#ahead = [...this.#ahead.filter((own) => !isSameBag(own, bag)), bag];
    this.#dropOvertaken();
  }

  async goals(signal: AbortSignal): Promise<Goals> {
    const { kube, namespace } = this.#home;
    const [applications, units] = await Promise.all([
      retryTransient(() => listRecords(kube, { namespace, type: 'application' }, signal), signal),
      retryTransient(() => listRecords(kube, { namespace, type: 'unit-status' }, signal), signal),
    ]);
    return { applications, units };
  }

  #dropOvertaken(): void {
    const { relations, bags } = this.#watched;
    this.#ahead = this.#ahead.filter(
      (own) =>
        relations.some(({ id }) => id === own.relation) &&
        !bags.some((bag) => isSameBag(bag, own) && bag.version >= own.version),
    );
  }
}
