import { app, nativeTheme } from 'electron';
import { toFailure } from '../../shared/common/errors.ts';
import type { SettingsState } from '../../shared/common/ipc/desktop.ts';
import { THEMES } from '../../shared/common/settings.ts';
import { applySettings } from '../engine/settings/apply.ts';
import { setting } from '../engine/settings/current.ts';
import { readSettings, viewOf } from '../engine/settings/store.ts';
import { homeFolder } from '../engine/paths/folders.ts';
import { observe } from '../../shared/node/async/observe.ts';

/** Keeps the stored settings in effect in the window's process, whoever changes them. */
export class LiveSettings {
  readonly #listeners = new Set<(state: SettingsState) => void>();
  #state: SettingsState = { values: {}, authorities: [] };
  #applied: string | undefined;
  #turn = Promise.resolve();

  /** Resolves once what is stored now is in effect. */
  refresh(): Promise<void> {
    return (this.#turn = this.#turn.then(() => this.#load()));
  }

  followFile(signal: AbortSignal): void {
    const read = (): Promise<unknown> => readSettings().catch(toFailure);
    observe({ folders: () => [homeFolder()], read }, () => void this.refresh(), signal);
  }

  watch(listener: (state: SettingsState) => void, signal: AbortSignal): void {
    this.#listeners.add(listener);
    signal.addEventListener('abort', () => this.#listeners.delete(listener));
    listener(this.#state);
  }

  async #load(): Promise<void> {
    try {
      const settings = await readSettings();
      if (JSON.stringify(settings) !== this.#applied) await applySettings(settings);
      this.#applied = JSON.stringify(settings);
      // The file can be read before Electron is ready, but the theme cannot be set.
      await app.whenReady();
      nativeTheme.themeSource = THEMES.find((theme) => theme === setting('theme')) ?? 'system';
      this.#state = viewOf(settings);
    } catch (error) {
      this.#state = { ...this.#state, failure: toFailure(error) };
    }
    for (const listener of this.#listeners) listener(this.#state);
  }
}
