import { createStore, type StoreApi } from 'zustand';
import { FIRST_POSITION, type LogPage, type LogPosition } from '../../shared/common/log-page.ts';
import { call } from '../state/bridge.ts';

export interface LogState {
  /** The main process knows the view by this. */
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
  // It fails only where the subscription did, which has said why.
  void call('logs.show', { view, position });
}

export function changeFilter(store: LogStore, change: Partial<LogPosition['filter']>): void {
  moveTo(store, { filter: { ...store.getState().position.filter, ...change }, from: undefined });
}

export function follow(store: LogStore, isFollowing: boolean): void {
  moveTo(store, { isFollowing, from: undefined });
}
