// The part of the contract that is about Slipway itself: settings, history, support and the user's kubeconfig.
import * as z from 'zod';
import type { Installation, MergePlan, MergeResult, PastRun } from '../desktop.ts';
import type { Failure } from '../errors.ts';
import { logFilter, name, nothing, text } from '../inputs.ts';
import { SETTING_NAMES, type SettingsView } from '../settings.ts';

export const desktopCallInputs = {
  'app.installation': nothing,
  'settings.change': z.partialRecord(z.enum(SETTING_NAMES), text),
  'settings.reset': nothing,
  'history.saveLog': z.strictObject({ id: text, filter: logFilter }),
  'support.save': z.strictObject({ name: name.optional() }),
  'kubeconfig.plan': z.strictObject({ name, context: text }),
  'kubeconfig.merge': z.strictObject({ name, context: text, replace: z.boolean(), use: z.boolean() }),
} satisfies Record<keyof DesktopCallOutputs, z.ZodType>;

export interface DesktopCallOutputs {
  'app.installation': Installation;
  'settings.change': SettingsView;
  'settings.reset': void;
  'history.saveLog': string | undefined;
  'support.save': string | undefined;
  'kubeconfig.plan': MergePlan;
  'kubeconfig.merge': MergeResult;
}

export const desktopTopicInputs = {
  settings: nothing,
  history: nothing,
} satisfies Record<keyof DesktopTopicValues, z.ZodType>;

/** With a failure, the stored settings cannot be read, and those that last could be still apply. */
export type SettingsState = SettingsView & { failure?: Failure };

export interface DesktopTopicValues {
  settings: SettingsState;
  /** Newest first. */
  history: PastRun[];
}
