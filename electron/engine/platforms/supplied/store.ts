// The providers that the user has added: one folder each under the home folder. Every command loads this.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { nameProblem } from '../../../../shared/common/answers.ts';
import { findDamage } from '../../components/receipt.ts';
import { os } from '../../../../shared/node/os/index.ts';
import { homeFolder } from '../../paths/folders.ts';

export const RECORD_FORMAT = 1;

export const FILES = {
  record: 'provider.json',
  manager: os.executableName('bin/manager'),
  /** As the user gave it. */
  components: 'components.yaml',
  /** The same in two parts, since the CRDs are slow to read and have no variables. */
  crds: 'crds.json',
  workload: 'workload.yaml',
  template: 'cluster-template.yaml',
  /** There only if the user allowed its webhook to be exposed. */
  consent: 'exposed-webhook.json',
} as const;

export const ProviderRecord = z.object({
  format: z.literal(RECORD_FORMAT),
  name: z.string(),
  hasTemplate: z.boolean(),
  /** What its manager's `--help` lists. */
  flags: z.array(z.string()),
  questions: z.array(
    z.object({
      variable: z.string(),
      label: z.string(),
      help: z.string(),
      placeholder: z.string(),
      advanced: z.boolean(),
      section: z.optional(z.enum(['account', 'template'])),
      kind: z.optional(z.literal('lines')),
      required: z.optional(z.boolean()),
      secret: z.optional(z.boolean()),
      perVersion: z.optional(z.boolean()),
    }),
  ),
});
export type AddedProvider = z.infer<typeof ProviderRecord>;

const providersFolder = (): string => join(homeFolder(), 'providers');
export const providerFolder = (name: string): string => join(providersFolder(), name);

/** A provider whose record cannot be read is no platform until it is added again. */
export function addedProvider(name: string): AddedProvider | undefined {
  if (nameProblem(name)) return undefined;
  try {
    return {
      ...ProviderRecord.parse(JSON.parse(readFileSync(join(providerFolder(name), FILES.record), 'utf8'))),
      name,
    };
  } catch {
    return undefined;
  }
}

export function addedProviders(): AddedProvider[] {
  try {
    return readdirSync(providersFolder())
      .toSorted()
      .flatMap((name) => addedProvider(name) ?? []);
  } catch {
    return [];
  }
}

/** The path of one of a provider's files, once its hash has been checked. */
export async function providerFile(name: string, file: string, signal?: AbortSignal): Promise<string> {
  const folder = providerFolder(name);
  const damage = await findDamage(folder, file, signal);
  if (!damage) return join(folder, file);
  throw new SlipwayError('component-damaged', `The provider ${name} in ${folder} is damaged: ${damage}.`, {
    remedy: `Add it again with \`slipway components add ${name}\`. Its clusters are kept.`,
  });
}
