import { SETTING_NAMES, SETTINGS, type SettingName } from '../../../shared/common/settings.ts';
import { applySettings } from '../../engine/settings/apply.ts';
import {
  changeSettings,
  NO_SETTINGS,
  readSettings,
  resetSettings,
  type Settings,
  viewOf,
} from '../../engine/settings/store.ts';
import type { Invocation } from '../invocation.ts';
import { readStandardInput } from '../terminal/standard-input.ts';
import { table } from '../terminal/table.ts';

/** Going on without the user's proxy would send traffic where they do not want it, so damage stops a command. */
export async function apply({ mayBeDamaged }: { mayBeDamaged: boolean }): Promise<void> {
  await applySettings(await (mayBeDamaged ? readSettings().catch(() => NO_SETTINGS) : readSettings()));
}

function show({ output }: Invocation, stored: Settings, names: readonly SettingName[]): void {
  const { values, authorities } = viewOf(stored);
  const settings = Object.fromEntries(SETTING_NAMES.map((name) => [name, values[name] ?? SETTINGS[name].fallback]));
  const rows = names.map((name) => {
    const { fallback, help, choices } = SETTINGS[name];
    const note = name === 'extra-ca' && authorities.length > 0 ? `Trusts ${authorities.join(', ')}.` : help;
    return [name, values[name] ?? (fallback ? `${fallback} (default)` : '-'), choices?.join(', ') ?? note];
  });
  output.succeed({ settings, authorities }, table(['SETTING', 'VALUE', 'NOTE'], rows));
}

export async function list(invocation: Invocation): Promise<void> {
  show(invocation, await readSettings(), SETTING_NAMES);
}

export async function set(invocation: Invocation, name: SettingName, given: string): Promise<void> {
  const value = given === '-' ? await readStandardInput('a setting', invocation.interrupted) : given;
  show(invocation, await changeSettings({ [name]: value }), [name]);
}

export async function reset(invocation: Invocation, name: SettingName | undefined): Promise<void> {
  if (name) return set(invocation, name, '');
  await resetSettings();
  await list(invocation);
}
