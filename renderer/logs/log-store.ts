import { createStore, type StoreApi } from 'zustand';
import { FIRST_POSITION, type LogPage, type LogPosition } from '../../shared/common/log-page.ts';
import { call } from '../state/bridge.ts';

export interface LogState {
  /** The id by which the main process knows this view. */
  view: string;
  position: LogPosition;
  page?: LogPage;
}

/** Each view has a store of its own, so that a noisy process redraws the list and nothing else. */
export type LogStore = StoreApi<LogState>;

export function createLogStore(): LogStore {
  return createStore(() => ({ view: crypto.randomUUID(), position: FIRST_POSITION }));
}

export function moveTo(store: LogStore, change: Partial<LogPosition>): void {
  const { view, position: before } = store.getState();
  const position = { ...before, ...change };
  store.setState({ position });
  // This call fails only if the subscription did, and that failure has already been shown.
  void call('logs.show', { view, position });
}

export function changeFilter(store: LogStore, change: Partial<LogPosition['filter']>): void {
  moveTo(store, { filter: { ...store.getState().position.filter, ...change }, from: undefined });
}

export function follow(store: LogStore, isFollowing: boolean): void {
  moveTo(store, { isFollowing, from: undefined });
}
