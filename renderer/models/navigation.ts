import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { ModelRef, Target } from '../../shared/common/models/views.ts';
import { navigate, type ModelTab } from '../state/route.ts';
import { targetKey } from './targets.ts';

interface Models {
  /** The cluster that the user last chose. */
  target?: Target;
  /** The models in the sidebar. */
  opened: ModelRef[];
}

export const useModels = create<Models>()(
  persist((): Models => ({ opened: [] }), { name: 'models', storage: createJSONStorage(() => sessionStorage) }),
);

export function isSameModel(a: ModelRef, b: ModelRef): boolean {
  return a.model === b.model && targetKey(a.target) === targetKey(b.target);
}

export const chooseTarget = (target: Target): void => void useModels.setState({ target });
export const showModels = (): void => navigate({ screen: 'models' });
export const openAddModel = (): void => navigate({ screen: 'add-model' });
export const openDeploy = (ref: ModelRef, application?: string): void =>
  navigate({ screen: 'deploy', ref, application });
export const openUpgrade = (ref: ModelRef, application?: string): void =>
  navigate({ screen: 'upgrade', ref, application });
export const openModel = (ref: ModelRef, tab?: ModelTab): void => navigate({ screen: 'model', ref, tab });

export function rememberModel(ref: ModelRef): void {
  useModels.setState(({ opened }) => (opened.some((one) => isSameModel(one, ref)) ? {} : { opened: [...opened, ref] }));
}

export function forgetModels(isGone: (ref: ModelRef) => boolean): void {
  useModels.setState(({ opened }) => (opened.some(isGone) ? { opened: opened.filter((ref) => !isGone(ref)) } : {}));
}
