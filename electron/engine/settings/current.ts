// The settings that this process works under. Until some are applied, they are the defaults.
import { SETTINGS, type SettingName, type SettingValues } from '../../../shared/common/settings.ts';
import { parseDuration } from '../../../shared/common/duration.ts';

let current: SettingValues = {};

export function setCurrentSettings(values: SettingValues): void {
  current = values;
}

export function setting(name: SettingName): string {
  return current[name] ?? SETTINGS[name].fallback;
}

/** The limit for a run that was given none. */
export function timeLimitMs(name: 'timeout' | 'cloud-timeout' = 'timeout'): number {
  const ms = parseDuration(setting(name));
  if (ms === undefined) throw new Error(`The setting ${name} was applied unchecked.`);
  return ms;
}
