import { useEffect, useState } from 'react';
import type { ModelRef, ModelView } from '../../shared/common/models/views.ts';
import { subscribe } from '../state/bridge.ts';
import { forgetModels, isSameModel, rememberModel } from './navigation.ts';

/** Watches a model, and adds it to the sidebar or removes it from there. `undefined` until the cluster answers. */
export function useModel(ref: ModelRef): ModelView | undefined {
  const key = JSON.stringify(ref);
  const [latest, setLatest] = useState<{ key: string; view: ModelView }>();
  useEffect(() => {
    const watched = JSON.parse(key) as ModelRef;
    function show(view: ModelView): void {
      setLatest({ key, view });
      if (view.model) rememberModel(watched);
      else if (!view.problem || !view.server) forgetModels((one) => isSameModel(one, watched));
    }
    return subscribe('model', watched, show, ({ message }) => show({ server: '', applications: [], problem: message }));
  }, [key]);
  return latest?.key === key ? latest.view : undefined;
}
