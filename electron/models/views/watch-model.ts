import { messageOf } from '../../../shared/errors.ts';
import { checkName } from '../../../shared/models/names.ts';
import type { ModelRef, ModelView } from '../../../shared/models/views.ts';
import type { Kube } from '../../kube/client.ts';
import { watchKinds } from '../../kube/watch.ts';
import { connectTarget } from '../target.ts';
import { modelViewOf, viewSources } from './model-view.ts';

type Listener = (view: ModelView) => void;

export async function readModel({ target, model }: ModelRef, signal?: AbortSignal): Promise<ModelView> {
  checkName('model', model);
  const { kube, server } = await connectTarget(target, signal);
  const lists = await Promise.all(viewSources(model).map((source) => kube.list(source, model, signal)));
  return modelViewOf(
    server,
    lists.flatMap(({ items }) => items),
  );
}

export function watchModelIn(kube: Kube, model: string, listener: Listener, signal: AbortSignal): void {
  let view: ModelView = { server: kube.server, applications: [] };
  let shown = '';
  function show(next: ModelView): void {
    const text = JSON.stringify(next);
    if (text === shown) return;
    shown = text;
    listener(next);
  }
  const onProblem = (problem: string): void => show({ ...view, problem });
  const requests = viewSources(model).map((source) => ({ ...source, onProblem }));
  watchKinds(kube, requests, (objects) => show((view = modelViewOf(kube.server, objects))), signal);
}

/** Calls `listener` now and after each change, until `signal` aborts. A failure arrives as the view's `problem`. */
export function watchModel({ target, model }: ModelRef, listener: Listener, signal: AbortSignal): void {
  async function start(): Promise<void> {
    checkName('model', model);
    watchModelIn((await connectTarget(target, signal)).kube, model, listener, signal);
  }
  start().catch(
    (error: unknown) => signal.aborted || listener({ server: '', applications: [], problem: messageOf(error) }),
  );
}
