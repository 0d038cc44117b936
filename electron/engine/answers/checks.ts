// The checks of a platform and its account, before a cluster is created.
import type { Answers } from '../../../shared/common/answers.ts';
import type { CheckResult, Finding } from '../../../shared/common/checks.ts';
import { InputError, SlipwayError, toFailure } from '../../../shared/common/errors.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import { mapTexts } from '../../../shared/common/maps.ts';
import type { Platform } from '../platforms/platform.ts';
import { callAccount, testConnection } from './account.ts';
import { withFreeRanges } from './free-ranges.ts';
import { withZones } from './zones.ts';
import { platformNamed } from '../platforms/index.ts';
import { templateObjects } from '../platforms/cloud/manifests.ts';
import { cannotLook } from '../platforms/cloud/name-check.ts';
import { RANGES_CHECK } from '../platforms/cloud/site.ts';

const LIMIT_S = 60;
const CONTENTS_CHECK = 'account-contents';

function failed(error: unknown): Pick<CheckResult, 'detail' | 'fix' | 'field'> {
  const { message, remedy, problems } = toFailure(error);
  return { detail: message, fix: remedy, ...(problems?.[0] && { field: problems[0].field }) };
}

async function signIn({ info }: Platform, answers: Answers, signal: AbortSignal): Promise<CheckResult> {
  const base = { id: 'account', title: `${info.title} account` };
  try {
    const result = await testConnection(answers, signal);
    if (result.status === 'connected') return { ...base, status: 'pass', detail: result.identity };
    const { variable, value, subject, issuer, expires } = result;
    return {
      ...base,
      status: 'block',
      detail: `The server's certificate, for ${subject}, is not trusted. Its thumbprint is ${value}.`,
      fix: `If that is the right one, approve it, or set ${variable} to it.`,
      field: `variables.${variable}`,
      approval: { variable, value, subject, issuer, expires },
    };
  } catch (error) {
    return { ...base, status: 'block', ...failed(error) };
  }
}

async function contentChecks(platform: Platform, answers: Answers, signal: AbortSignal): Promise<CheckResult[]> {
  // A template's own faults are reported with the other problems of the answers.
  const objects = (await templateObjects(platform, answers).catch(() => undefined)) ?? [];
  return callAccount(answers, signal, LIMIT_S, async (account, filled, limited, redact) =>
    ((await account.checks?.(filled, limited, objects)) ?? []).map((check) => {
      const { detail, fix, command } = check;
      return { ...check, ...mapTexts({ detail, ...(fix && { fix }), ...(command && { command }) }, redact) };
    }),
  ).catch((error: unknown): CheckResult[] => [
    // Credentials that may not look around can still be enough to build with.
    { id: CONTENTS_CHECK, title: 'What the account holds', status: 'warn', ...failed(error) },
  ]);
}

/** What the account says of the image, which the `perVersion` questions name. It only warns if it cannot look. */
export async function imageChecks(
  answers: Answers,
  questions: readonly Question[],
  signal: AbortSignal,
): Promise<CheckResult[]> {
  const platform = platformNamed(answers.platform);
  if (!platform.account || platform.account.isOpaque) return [];
  const { checkImage } = await platform.account.api();
  if (checkImage && answers.template) return [];
  if (checkImage) {
    const finding = await callAccount(answers, signal, LIMIT_S, (_account, filled, limited) =>
      checkImage(filled, limited),
    ).catch((error: unknown): Finding => ({ status: 'warn', ...failed(error) }));
    signal.throwIfAborted();
    return finding ? [{ id: 'image', title: 'Image', ...finding }] : [];
  }
  const fields = new Set(questions.flatMap(({ perVersion, variable }) => (perVersion ? `variables.${variable}` : [])));
  const checks = await contentChecks(platform, answers, signal);
  signal.throwIfAborted();
  return checks.filter(({ id, field = '' }) => id === CONTENTS_CHECK || fields.has(field.replace(/^pools\.\d+\./, '')));
}

/** The provider makes the same look-ups, so credentials that cannot make them could not build the cluster either. */
async function checkNameIsFree(answers: Answers, signal: AbortSignal): Promise<Finding> {
  const platform = platformNamed(answers.platform);
  const { checkName } = (await platform.account?.api()) ?? {};
  if (!checkName) return cannotLook(answers, 'Slipway cannot look into the account of an added provider.');
  try {
    return await callAccount(answers, signal, LIMIT_S, async (_account, filled, limited) =>
      checkName(filled, (await templateObjects(platform, answers)) ?? [], limited),
    );
  } catch (error) {
    signal.throwIfAborted();
    const { message, remedy } = toFailure(error);
    const unknown = `Slipway cannot tell whether another cluster is named ${answers.name}. ${message}`;
    throw new SlipwayError('name-unchecked', unknown, { remedy });
  }
}

/** Checks the name again as a cluster is submitted, which may be long after its checks. Returns any warning. */
export async function requireFreeName(answers: Answers, signal: AbortSignal): Promise<string | undefined> {
  const { status, detail, fix = '', field = 'name' } = await checkNameIsFree(answers, signal);
  if (status !== 'block') return status === 'warn' ? `Cluster name: ${detail} ${fix}` : undefined;
  throw new InputError('name-taken', detail, { remedy: fix, problems: [{ field, message: detail }] });
}

async function nameCheck({ info }: Platform, answers: Answers, signal: AbortSignal): Promise<CheckResult> {
  const finding = await checkNameIsFree(answers, signal).catch((error: unknown): Finding => ({
    status: 'block',
    ...failed(error),
  }));
  return { id: `${info.id}-name`, title: 'Cluster name', ...finding };
}

/** Reports the default ranges that had to move, or one that overlaps the site and cannot. */
async function rangeChecks(answers: Answers, signal: AbortSignal): Promise<CheckResult[]> {
  const base = { id: RANGES_CHECK, title: 'Network ranges' };
  try {
    const moved = Object.entries((await withFreeRanges(answers, signal)).variables)
      .filter(([variable, value]) => value !== answers.variables[variable])
      .map(([variable, value]) => `${variable} is ${value}, since its default overlaps the site’s addresses.`);
    return moved.length > 0 ? [{ ...base, status: 'pass', detail: moved.join(' ') }] : [];
  } catch (error) {
    return [{ ...base, status: 'block', ...failed(error) }];
  }
}

/** A create goes on without zones that the account does not list, so this warns of that. */
async function zoneChecks(answers: Answers, signal: AbortSignal): Promise<CheckResult[]> {
  try {
    await withZones(answers, signal);
    return [];
  } catch (error) {
    const detail = `The workers will not be spread over zones. ${toFailure(error).message}`;
    return [{ id: 'zones', title: 'Zones', status: 'warn', detail, fix: 'Name the zones yourself, with "zones".' }];
  }
}

/** Signs in, and then asks the account for what the provider assumes. */
async function accountChecks(platform: Platform, answers: Answers): Promise<CheckResult[]> {
  const { signal } = new AbortController();
  const signedIn = await signIn(platform, answers, signal);
  if (signedIn.status !== 'pass') return [signedIn];
  const rest = [
    nameCheck(platform, answers, signal),
    contentChecks(platform, answers, signal),
    rangeChecks(answers, signal),
    zoneChecks(answers, signal),
  ] as const;
  return [signedIn, ...(await Promise.all(rest)).flat()];
}

/** The platform's own checks, then those of its hosts or its account. `answers` come without their defaults. */
export async function platformChecks(answers: Answers, signal?: AbortSignal): Promise<CheckResult[]> {
  const platform = platformNamed(answers.platform);
  const fleet = await platform.machines?.fleet?.();
  const own = [...((await platform.checks?.(answers)) ?? []), ...((await fleet?.check(answers, { signal })) ?? [])];
  return platform.account && !platform.account.isOpaque ? [...own, ...(await accountChecks(platform, answers))] : own;
}
