// The part of the contract that is about clouds.
import * as z from 'zod';
import { SECRET_STORAGES, type SecretStorageStatus } from '../answers.ts';
import type { DeletePreview } from '../cluster-contents.ts';
import { answers, name, nothing, text, variables } from '../inputs.ts';
import type { Choice, ConnectionResult, FoundAccount, Question } from '../platforms.ts';

export const cloudCallInputs = {
  'path.pick': z.strictObject({ title: text, kind: z.enum(['file', 'folder']) }),
  'providers.status': nothing,
  'provider.add': z.strictObject({
    name: text,
    manager: text,
    components: text,
    template: text.optional(),
    allowExposedWebhook: z.boolean().optional(),
  }),
  'provider.supply': z.strictObject({ platform: text, allowExposedWebhook: z.boolean().optional() }),
  'provider.remove': z.strictObject({ name: text }),
  'secrets.status': nothing,
  'account.find': z.strictObject({ platform: text }),
  'account.test': answers,
  'account.list': z.strictObject({ variable: text, answers }),
  'account.repair': z.strictObject({ id: text, answers }),
  'account.remember': answers,
  'answers.questions': answers,
  'answers.hold': answers,
  'cluster.questions': z.strictObject({ name, about: z.enum(['credentials', 'upgrade']) }),
  'cluster.choices': z.strictObject({ name, variable: text, version: text }),
  'cluster.credentials': z.strictObject({ name, variables, storage: z.enum(SECRET_STORAGES) }),
  'cluster.contents': z.strictObject({ name }),
} satisfies Record<keyof CloudCallOutputs, z.ZodType>;

export interface ProviderStatus {
  /** Roughly how long building what is missing takes. 0 once it is all built. */
  buildSeconds: number;
  /** Only where Slipway cannot build the controller, so that the user supplies it. */
  isSupplied?: boolean;
  /** The user added this provider. */
  isAdded: boolean;
  /** Why this computer cannot keep the webhook of a supplied controller on loopback. The same for every platform. */
  exposure?: string;
}

export interface CloudCallOutputs {
  'path.pick': string | undefined;
  /** By platform, for the clouds. */
  'providers.status': Record<string, ProviderStatus>;
  'provider.add': void;
  'provider.supply': string | undefined;
  'provider.remove': void;
  'secrets.status': SecretStorageStatus;
  /** With tickets in place of their secrets. */
  'account.find': FoundAccount[];
  'account.test': ConnectionResult;
  'account.list': Choice[];
  'account.repair': void;
  'account.remember': void;
  'answers.questions': Question[];
  /** The same variables, with tickets in place of their secrets. */
  'answers.hold': Record<string, string>;
  'cluster.questions': Question[];
  'cluster.choices': Choice[];
  'cluster.credentials': { identity: string; notes: string[] };
  'cluster.contents': DeletePreview;
}
