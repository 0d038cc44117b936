import { InputError } from '../../shared/common/errors.ts';
import type { Target } from '../../shared/common/models/views.ts';

/** The paths that the user has picked or dropped. The page may name these, and no others. */
export class PickedFiles {
  readonly #charms = new Set<string>();
  readonly #kubeconfigs = new Set<string>();
  readonly #paths = new Set<string>();
  readonly #outputs = new Set<string>();

  get kubeconfigs(): string[] {
    return [...this.#kubeconfigs];
  }

  addCharm(path: string): void {
    this.#charms.add(path);
  }

  /** Kept apart from charms, since a kubeconfig can run a program: a drop never makes one. */
  addKubeconfig(path: string): void {
    this.#kubeconfigs.add(path);
  }

  /** For an answer, a provider or a backup. A drop never makes one of these either. */
  addPath(path: string): void {
    this.#paths.add(path);
  }

  /** A file that the user has agreed to have written, or replaced. */
  addOutput(path: string): void {
    this.#outputs.add(path);
  }

  checkOutput(path: string): void {
    if (!this.#outputs.has(path)) throw notPicked('path');
  }

  checkPath(path: string): void {
    if (!this.#paths.has(path)) throw notPicked('path');
  }

  checkCharm(path: string): void {
    if (!this.#charms.has(path)) throw notPicked('charm');
  }

  checkTarget(target: Target): void {
    if ('cluster' in target || target.kubeconfig === undefined) return;
    if (!this.#kubeconfigs.has(target.kubeconfig)) throw notPicked('kubeconfig');
  }
}

function notPicked(what: string): InputError {
  return new InputError('not-picked', `That ${what} was not chosen in this window.`, { remedy: 'Choose it again.' });
}
