// The settings on disk, which the window and the command line share.
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { codeOf, InputError, messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import { MASK } from '../../../shared/common/masking.ts';
import { SETTING_NAMES, type SettingsView, type SettingValues } from '../../../shared/common/settings.ts';
import { makePrivateFolder } from '../../../shared/node/storage/files.ts';
import { homeFolder, locksFolder } from '../paths/folders.ts';
import { Lock } from '../../../shared/node/storage/lock.ts';
import { StoredFormat } from '../../../shared/node/storage/stored.ts';
import { caName, readCaCertificates } from './ca-certificates.ts';
import { settingsFile } from './file.ts';
import { proxyUrl, settingProblems } from './problems.ts';

export interface Settings {
  values: SettingValues;
  /** A copy, as PEM, of what `extra-ca` held when it was set. */
  authorities: string[];
}

export const NO_SETTINGS: Settings = { values: {}, authorities: [] };

// Any name is kept, so that a setting which only a later Slipway knows survives a change by this one.
const stored = new StoredFormat(
  1,
  z.object({ values: z.record(z.string(), z.string()), authorities: z.array(z.string()) }),
);

function damaged(message: string): SlipwayError {
  return new SlipwayError('settings-damaged', message, {
    remedy: 'Correct the file, or go back to the defaults with `slipway settings reset`.',
  });
}

export async function readSettings(): Promise<Settings> {
  const path = settingsFile();
  const settings = await stored.read(path).catch((error: unknown) => {
    throw codeOf(error) === 'state-damaged' ? damaged(messageOf(error)) : error;
  });
  if (!settings) return NO_SETTINGS;
  const [problem] = settingProblems(settings.values);
  if (problem) throw damaged(`${path} has a wrong "${problem.field}". ${problem.message}`);
  try {
    settings.authorities.forEach(caName);
  } catch {
    throw damaged(`${path} holds a damaged certificate.`);
  }
  return settings;
}

function lockSettings(): Promise<AsyncDisposable> {
  // No cluster's name has a dot.
  return new Lock(locksFolder(), '.settings').acquire(
    'settings',
    ({ owner }) => new SlipwayError('busy', `Process ${owner.pid} is changing the settings.`, { remedy: 'Try again.' }),
  );
}

/** Makes all of the change or none of it. */
export async function changeSettings(change: SettingValues): Promise<Settings> {
  const named = SETTING_NAMES.filter((name) => change[name] !== undefined);
  const given: SettingValues = {};
  for (const name of named) if (change[name]?.trim()) given[name] = change[name].trim();
  const problems = settingProblems(given);
  if (problems.length > 0) {
    const message = problems.map((problem) => `${problem.field}: ${problem.message}`).join('\n');
    throw new InputError('invalid-setting', message, { remedy: 'Nothing was changed.', problems });
  }
  const authorities = given['extra-ca'] ? await readCaCertificates(given['extra-ca']) : [];
  if (given['extra-ca']) given['extra-ca'] = resolve(given['extra-ca']);

  await makePrivateFolder(homeFolder());
  await using _lock = await lockSettings();
  const before = await readSettings();
  const values = { ...before.values };
  for (const name of named) delete values[name];
  const after = {
    values: { ...values, ...given },
    authorities: named.includes('extra-ca') ? authorities : before.authorities,
  };
  await stored.write(settingsFile(), after);
  return after;
}

/** Also repairs a damaged file, but leaves a later Slipway's alone. */
export async function resetSettings(): Promise<void> {
  await readSettings().catch((error: unknown) => {
    if (codeOf(error) !== 'settings-damaged') throw error;
  });
  await rm(settingsFile(), { force: true });
}

export function viewOf(settings: Settings): SettingsView {
  const values: SettingValues = {};
  for (const name of SETTING_NAMES) if (settings.values[name]) values[name] = settings.values[name];
  const proxy = values.proxy && proxyUrl(values.proxy);
  if (proxy && proxy.password) values.proxy = `${proxy.protocol}//${proxy.username}:${MASK}@${proxy.host}`;
  return { values, authorities: settings.authorities.map(caName) };
}
