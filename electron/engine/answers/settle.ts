// Fixes the counts, version, network ranges and add-ons of a new cluster, which are then recorded with its answers.
import { type Answers, CLUSTERCTL_NAMES, type FieldProblem, type Shape } from '../../../shared/common/answers.ts';
import { InputError, refuseProblems } from '../../../shared/common/errors.ts';
import { fixedAnswers } from '../platforms/cloud/manifests.ts';
import { platformNamed } from '../platforms/index.ts';
import { callAccount } from './account.ts';
import { withFreeRanges } from './free-ranges.ts';
import { redactError, redactor } from './redact.ts';
import { withKeptAddons } from './template-addons.ts';
import { withZones } from './zones.ts';

export interface SettleOptions {
  /** With a signal, DNS and the account are asked what addresses the site has. */
  signal?: AbortSignal;
  /** Where the user gave this answer. An answer that differs from its default also counts as given. */
  placeOf?: (key: keyof Shape) => string | undefined;
}

const LIMIT_S = 60;
const NOUNS = { kubernetesVersion: 'version', controlPlanes: 'number of control planes', workers: 'number of workers' };

/** Refuses a count or version that was given and that the template ignores. The others become the template's own. */
async function withTemplateShape(answers: Answers, placeOf: SettleOptions['placeOf']): Promise<Answers> {
  const platform = platformNamed(answers.platform);
  const fixed = await fixedAnswers(platform, answers);
  const keys = Object.keys(fixed) as (keyof Shape)[];
  const isGiven = (key: keyof Shape): boolean =>
    answers[key] !== platform.info.defaults[key] || Boolean(placeOf?.(key));
  const problem = (field: keyof Shape): FieldProblem => {
    const own = fixed[field];
    const [instead, way] = own === undefined ? ['', 'Leave it out'] : [`, and always has ${own}`, `Use ${own}`];
    const edit = `make the template use \${${CLUSTERCTL_NAMES[field]}}`;
    return {
      field,
      message: `The template ignores the ${NOUNS[field]} (${answers[field]})${instead}. ${way}, or ${edit}.`,
    };
  };
  refuseProblems(
    keys.filter((key) => isGiven(key) && fixed[key] !== answers[key]).map(problem),
    (field) => placeOf?.(field as keyof Shape) ?? field,
  );
  return { ...answers, ...Object.fromEntries(keys.map((key) => [key, fixed[key] ?? answers[key]])) };
}

async function withAccountChoices(answers: Answers, signal: AbortSignal): Promise<Answers> {
  const { settle } = (await platformNamed(answers.platform).account?.api()) ?? {};
  if (!settle || answers.template) return answers;
  const chosen = await callAccount(answers, signal, LIMIT_S, (_account, filled, limited) => settle(filled, limited));
  return { ...answers, variables: { ...answers.variables, ...chosen } };
}

/** Only for a new cluster, whose answers have no other problem. */
export async function settleAnswers(answers: Answers, { signal, placeOf }: SettleOptions = {}): Promise<Answers> {
  try {
    const shaped = await withTemplateShape(answers, placeOf);
    const ranged = await withFreeRanges(signal ? await withAccountChoices(shaped, signal) : shaped, signal);
    const settled = await withKeptAddons(ranged);
    // The checks have warned of an account that does not list its zones.
    return signal ? await withZones(settled, signal).catch(() => settled) : settled;
  } catch (error) {
    throw redactError(error, await redactor(answers));
  }
}

/** Why `settleAnswers` would refuse them, as far as is known without the account. */
export async function settleProblems(answers: Answers): Promise<FieldProblem[]> {
  try {
    await settleAnswers(answers);
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems ?? [{ field: 'template', message: error.message }];
  }
}
