// `slipway app deploy` for a bundle.
import { InputError } from '../../../shared/common/errors.ts';
import type { SettledResult } from '../../engine/models/applications/progress/settle.ts';
import type { BundleResult } from '../../engine/models/bundles/deploy-bundle.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import type { Invocation } from '../invocation.ts';
import { runToSuccess } from '../terminal/follow-run.ts';
import { table } from '../terminal/table.ts';

const ALLOWED = ['model', 'cluster', 'kubeconfig', 'context', 'trust'];

/** The flags for one application mean nothing for a bundle, so they are refused rather than ignored. */
function refuseCharmOptions(name: string | undefined, { retryHooks, ...options }: { retryHooks?: boolean }): void {
  const flags = [...Object.keys(options), ...(retryHooks === false ? ['noRetryHooks'] : [])]
    .filter((key) => !ALLOWED.includes(key))
    .map((key) => `--${key.replaceAll(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`);
  const extras = [...(name === undefined ? [] : ["application's name"]), ...flags];
  if (extras.length === 0) return;
  throw new InputError('usage', `A bundle takes no ${extras.join(' and no ')}.`, {
    remedy: "Put that in the bundle's file, under its application.",
  });
}

export function unitsTable(units: SettledResult['units']): string {
  const rows = units.map((one) => [
    one.leader ? `${one.name}*` : one.name,
    one.status,
    one.pod,
    one.address,
    one.message,
  ]);
  return table(['UNIT', 'STATUS', 'POD', 'ADDRESS', 'MESSAGE'], rows);
}

export async function deployBundle(
  invocation: Invocation,
  path: string,
  name: string | undefined,
  options: ModelOptions & { trust?: boolean; retryHooks?: boolean },
): Promise<void> {
  refuseCharmOptions(name, options);
  const request = { operation: 'deploy-bundle', ref: modelRefOf(options), bundle: path, trust: options.trust } as const;
  const { operation, notes, result } = await runToSuccess(invocation, request);
  const { applications, relations } = result as BundleResult;
  const units = applications.flatMap((application) => application.units);
  const text = [unitsTable(units) || 'The applications have no units.'];
  if (relations.length > 0) text.push(['RELATION', ...relations].join('\n'));
  const outcome = { operation, model: options.model, applications, relations, notes };
  invocation.output.succeed(outcome, text.join('\n\n'));
}
