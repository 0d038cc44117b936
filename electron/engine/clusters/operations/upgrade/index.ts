import type { Answers } from '../../../../../shared/common/answers.ts';
import { refuseProblems } from '../../../../../shared/common/errors.ts';
import type { Question } from '../../../../../shared/common/platforms.ts';
import { inPool } from '../../../../../shared/common/pools.ts';
import type { RequestFor } from '../../../../../shared/common/requests.ts';
import { imageChecks } from '../../../answers/checks.ts';
import { problemsOf } from '../../../answers/problems.ts';
import { questionsFor } from '../../../answers/questions.ts';
import type { Plan, PlanOptions } from '../../../runs/plan.ts';
import { type ClusterWork, existing, managedRecord, planOnCluster, type Resume } from '../../plan.ts';
import { refuseFixedControlPlane, requireCapability } from '../../capabilities.ts';
import { isBlocking } from '../../preflight.ts';
import { withCopies } from '../../secrets/inputs.ts';
import { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord } from '../../store.ts';
import type { Consent } from '../node-volumes.ts';
import { inPlaceWork } from './in-place.ts';
import { aimed, FIELD, secretProblems, type Upgrade, upgradedAnswers, upgradeProblems } from './rules.ts';
import { rolloutWork } from './rollout.ts';

/** The answers that an upgrade may change. Those that are `perVersion` and were answered must be given again. */
export async function upgradeQuestions(name: string): Promise<Question[]> {
  const store = await existing(name);
  const { answers } = await store.record();
  const questions = await questionsFor(await withCopies(store.inputs, answers));
  // Any of a template's own variables may be the one that names its image.
  const own = questions.filter(
    ({ perVersion, secret, section }) => perVersion || (answers.template && !secret && section === 'template'),
  );
  const ofPools = (answers.pools ?? []).flatMap(({ name: pool, variables = {} }) =>
    own
      .filter(({ variable }) => variable in variables)
      .map((one): Question => ({
        ...one,
        variable: inPool(pool, one.variable),
        label: `${one.label} of the pool ${pool}`,
        kind: 'text',
        when: undefined,
      })),
  );
  return [...own, ...ofPools];
}

/** The field of an upgrade's request that a field of the answers comes from. */
function requestField({ pools }: Answers, field: string): string {
  return field.replace(
    /^pools\.(\d+)\.variables\.(.*)/,
    (_, index: string, variable: string) => `variables.${inPool(pools?.[Number(index)]?.name ?? '', variable)}`,
  );
}

/** Refuses an image that the account lacks, and returns what the checks only warn of. */
async function checkImage(answers: Answers, questions: readonly Question[], signal: AbortSignal): Promise<string[]> {
  const checks = await imageChecks(answers, questions, signal);
  const blocks = checks.filter(isBlocking);
  refuseProblems(
    blocks.map(({ field = FIELD, detail }) => ({ field: requestField(answers, field), message: detail })),
    undefined,
    blocks.flatMap(({ fix }) => fix ?? []).join(' '),
  );
  return checks.filter(({ status }) => status === 'warn').map(({ title, detail }) => `${title}: ${detail}`);
}

async function upgradeWork(
  session: ClusterSession,
  record: ClusterRecord,
  upgrade: Upgrade,
  consent: Consent,
  warnings?: readonly string[],
): Promise<ClusterWork> {
  const inPlace = await session.platform.machines?.inPlace?.();
  if (!inPlace) return rolloutWork(session, record, upgrade, consent, warnings);
  const problem = inPlace.versionProblem(upgrade.version);
  if (problem) refuseProblems([{ field: FIELD, message: problem.message }], undefined, problem.remedy);
  return inPlaceWork(session, record, upgrade, inPlace);
}

/** It may also correct an unfinished upgrade, point it at another version, or take it back. */
export async function planUpgradeCluster(request: RequestFor<'upgrade-cluster'>, options: PlanOptions): Promise<Plan> {
  const { name, version, variables, storage } = request;
  const store = await existing(name);
  const asked = { variables, version: version.replace(/^(?=\d)/, 'v') };
  return planOnCluster(store, 'upgrade-cluster', options, async () => {
    const record = await managedRecord(store, 'upgrading');
    requireCapability(store, record, 'machines');
    const questions = await upgradeQuestions(name);
    refuseProblems(upgradeProblems(record, questions, asked));
    const upgrade = aimed(record, asked);
    const session = await ClusterSession.open(store, record, options);
    refuseProblems(await secretProblems(session.answers, upgrade));
    const answers = upgradedAnswers(session.answers, upgrade);
    // The cluster still runs what it goes back to, even if that is no longer on offer.
    if (upgrade.isBack) return upgradeWork(session, record, upgrade, storage);
    refuseFixedControlPlane(record);
    const changed = [FIELD, ...Object.keys(upgrade.variables ?? {}).map((variable) => `variables.${variable}`)];
    const problems = (await problemsOf(answers)).map((one) => ({ ...one, field: requestField(answers, one.field) }));
    refuseProblems(problems.filter(({ field }) => changed.includes(field)));
    const warnings = await checkImage(answers, questions, options.signal ?? new AbortController().signal);
    return upgradeWork(session, record, upgrade, storage, warnings);
  });
}

export const resumeUpgrade: Resume = async (store, record, options) => {
  const session = await ClusterSession.open(store, record, options);
  const upgrade = { version: record.answers.kubernetesVersion, isBack: record.origin?.isReturning };
  return upgradeWork(session, record, upgrade, record.destroys);
};
