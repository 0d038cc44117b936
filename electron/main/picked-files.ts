import { InputError } from '../../shared/common/errors.ts';
import type { Target } from '../../shared/common/models/views.ts';

/**
 * What a path was picked for. They are kept apart since a kubeconfig can run a program and an `output` is replaced, so
 * a drop only ever makes a `charm`. A plain `path` is for an answer, a provider, an image or a backup to restore.
 */
type Purpose = 'charm' | 'kubeconfig' | 'path' | 'output';

/** The paths that the user has picked or dropped. The page may name these, and no others. */
export class PickedFiles {
  readonly #paths: Record<Purpose, Set<string>> = {
    charm: new Set(),
    kubeconfig: new Set(),
    path: new Set(),
    output: new Set(),
  };

  get kubeconfigs(): string[] {
    return [...this.#paths.kubeconfig];
  }

  add(purpose: Purpose, path: string): void {
    this.#paths[purpose].add(path);
  }

  check(purpose: Purpose, path: string): void {
    if (this.#paths[purpose].has(path)) return;
    throw new InputError('not-picked', `That ${purpose} was not chosen in this window.`, {
      remedy: 'Choose it again.',
    });
  }

  checkTarget(target: Target): void {
    if (!('cluster' in target) && target.kubeconfig !== undefined) this.check('kubeconfig', target.kubeconfig);
  }
}
