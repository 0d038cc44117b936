// `slipway app deploy` for a bundle.
import { InputError } from '../../../shared/common/errors.ts';
import { type BundleResult, deployBundle } from '../../engine/models/bundles/deploy-bundle.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import type { Invocation } from '../invocation.ts';
import { followToSuccess } from '../terminal/follow-run.ts';
import { limitsOf } from '../within-limit.ts';
import { unitsTable } from './operate.ts';

const ALLOWED = ['model', 'cluster', 'kubeconfig', 'context', 'trust'];

/** What would set one application's options has no meaning for several, and must not pass for having had an effect. */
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

export async function deploy(
  invocation: Invocation,
  path: string,
  name: string | undefined,
  options: ModelOptions & { trust?: boolean; retryHooks?: boolean },
): Promise<void> {
  refuseCharmOptions(name, options);
  const run = await deployBundle(modelRefOf(options), { path, trust: options.trust }, limitsOf(invocation));
  const { operation, notes, result } = await followToSuccess(invocation, run);
  const { applications, relations } = result as BundleResult;
  const units = applications.flatMap((application) => application.units);
  const text = [units.length > 0 ? unitsTable(units) : 'The applications have no units.'];
  if (relations.length > 0) text.push(['RELATION', ...relations].join('\n'));
  const outcome = { operation, model: options.model, applications, relations, notes };
  invocation.output.succeed(outcome, text.join('\n\n'));
}
