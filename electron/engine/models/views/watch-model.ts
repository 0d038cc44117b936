import { messageOf } from '../../../../shared/common/errors.ts';
import { checkName } from '../../../../shared/common/models/names.ts';
import type { ModelRef, ModelView } from '../../../../shared/common/models/views.ts';
import { watchAbsence } from '../../clusters/absence.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { KubeObject } from '../../../../shared/node/kube/objects.ts';
import { watchKinds, type WatchRequest } from '../../../../shared/node/kube/watch.ts';
import { ownClusterOf } from '../presence.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';
import { connectTarget } from '../../clusters/target.ts';
import { modelViewOf, viewSources } from './model-view.ts';

type Listener = (view: ModelView) => void;

export async function readModelIn(kube: Kube, model: string, signal?: AbortSignal): Promise<ModelView> {
  async function read(source: WatchRequest): Promise<KubeObject[]> {
    const listing = kube.list(source, model, signal);
    return (await (source.optional ? unlessForbidden(listing) : listing))?.items ?? [];
  }
  return modelViewOf(kube.server, (await Promise.all(viewSources(model).map(read))).flat());
}

export async function readModel({ target, model }: ModelRef, signal?: AbortSignal): Promise<ModelView> {
  checkName('model', model);
  return readModelIn((await connectTarget(target, signal)).kube, model, signal);
}

export function watchModelIn(kube: Kube, model: string, listener: Listener, signal: AbortSignal): void {
  let seen: KubeObject[] = [];
  let shown = '';
  function show(next: ModelView): void {
    const text = JSON.stringify(next);
    if (text === shown) return;
    shown = text;
    listener(next);
  }
  const onProblem = (problem: string): void => show(modelViewOf(kube.server, seen, problem));
  const requests = viewSources(model).map((source) => ({ ...source, onProblem }));
  watchKinds(kube, requests, (objects) => show(modelViewOf(kube.server, (seen = objects))), signal);
}

/** Calls `listener` now and after each change, until `signal` aborts. A failure arrives as the view's `problem`. */
export function watchModel({ target, model }: ModelRef, listener: Listener, signal: AbortSignal): void {
  const deleted = new AbortController();
  const until = AbortSignal.any([signal, deleted.signal]);
  function end(error: unknown): void {
    if (!until.aborted) listener({ server: '', applications: [], problem: messageOf(error) });
    deleted.abort();
  }
  async function start(): Promise<void> {
    checkName('model', model);
    const { kube, localCluster } = await connectTarget(target, signal);
    const cluster = ownClusterOf({ target, localCluster });
    if (cluster) watchAbsence(cluster, (absence) => absence.code === 'cluster-deleted' && end(absence), until);
    watchModelIn(kube, model, listener, until);
  }
  start().catch(end);
}
