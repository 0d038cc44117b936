// The version of a new cluster in a cloud, when the user names none. A machine image holds one version.
import { type Answers, CLUSTERCTL_NAMES } from '../../../shared/common/answers.ts';
import type { CheckResult } from '../../../shared/common/checks.ts';
import { versionIn } from '../platforms/cloud/image-check.ts';
import { fixedAnswers } from '../platforms/cloud/manifests.ts';
import { platformNamed } from '../platforms/index.ts';
import { versionProblem } from '../platforms/kubeadm/problems.ts';
import { callAccount } from './account.ts';
import { readClusterctlConfig } from './clusterctl-config.ts';
import type { Draft } from './draft.ts';
import { questionsFor } from './questions.ts';

export const VERSION_CHECK = 'kubernetes-version';
const LIMIT_S = 30;

export async function namesVersion(draft: Draft, environment = process.env): Promise<boolean> {
  const variable = CLUSTERCTL_NAMES.kubernetesVersion;
  if (draft.has('kubernetesVersion') || environment[variable]) return true;
  return Boolean((await readClusterctlConfig(environment))?.variables[variable]);
}

function newestOf(versions: readonly string[]): string | undefined {
  const offered = versions.filter((version) => /^v[\d.]+$/.test(version) && !versionProblem(version));
  return offered.toSorted((one, other) => one.localeCompare(other, 'en', { numeric: true })).at(-1);
}

async function inImageNames(answers: Answers): Promise<string[]> {
  const images = (await questionsFor(answers)).filter(({ perVersion }) => perVersion);
  return images.flatMap(({ variable }) => versionIn(answers.variables[variable]) ?? []);
}

async function inAccount(answers: Answers, signal: AbortSignal): Promise<string[]> {
  try {
    return await callAccount(
      answers,
      signal,
      LIMIT_S,
      async ({ imageVersions }, filled, limited) => (await imageVersions?.(filled, limited)) ?? [],
    );
  } catch {
    // The checks report an account that does not answer.
    signal.throwIfAborted();
    return [];
  }
}

/** Only for answers that name no version. The account is asked only if there is a `signal`. */
export async function withImageVersion(
  given: Answers,
  signal?: AbortSignal,
): Promise<{ answers: Answers; check?: CheckResult }> {
  const platform = platformNamed(given.platform);
  if (!platform.templates) return { answers: given };
  const fallback = platform.info.defaults.kubernetesVersion;
  const answers = { ...given, kubernetesVersion: fallback };
  // A template's own faults are reported with the other problems of the answers.
  if ('kubernetesVersion' in (await fixedAnswers(platform, answers).catch(() => ({})))) return { answers };
  const found = newestOf(await inImageNames(answers)) ?? (signal && newestOf(await inAccount(answers, signal)));
  const base = { id: VERSION_CHECK, title: 'Kubernetes version' };
  if (found) {
    const check = { ...base, status: 'pass', detail: `${found}, which the machines’ image holds.` } as const;
    return { answers: { ...answers, kubernetesVersion: found }, check };
  }
  const detail = `Slipway cannot tell which version the machines’ image holds, and assumes ${fallback}.`;
  const fix = 'If it holds another, give that one: --set kubernetesVersion=VERSION.';
  return { answers, check: { ...base, status: 'warn', detail, fix } };
}
