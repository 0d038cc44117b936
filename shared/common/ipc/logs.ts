// The part of the contract that is about log views. The page names each view when it subscribes to it.
import * as z from 'zod';
import { logFilter, name, ref, text } from '../inputs.ts';
import type { LogPage } from '../log-page.ts';

const view = text;

export const logCallInputs = {
  'logs.show': z.strictObject({
    view,
    position: z.strictObject({ filter: logFilter, isFollowing: z.boolean(), from: z.int().optional() }),
  }),
  'logs.copy': z.strictObject({ view }),
  'logs.save': z.strictObject({ view, name, filter: logFilter }),
} satisfies Record<keyof LogCallOutputs, z.ZodType>;

export interface LogCallOutputs {
  /** The rows come through the view's subscription. */
  'logs.show': void;
  'logs.copy': void;
  'logs.save': string | undefined;
}

export const logTopicInputs = {
  logs: z.strictObject({ view, name }),
  runLog: z.strictObject({ view, id: text }),
  modelLogs: z.strictObject({ view, ref, since: z.number() }),
} satisfies Record<keyof LogTopicValues, z.ZodType>;

export interface LogTopicValues {
  logs: LogPage;
  runLog: LogPage;
  modelLogs: LogPage;
}
