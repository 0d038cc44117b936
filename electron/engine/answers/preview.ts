import type { Answers, Plan, Preview } from '../../../shared/common/answers.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { toKubeYaml } from '../../../shared/node/yaml/write.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import { fixedAnswers, planOf } from '../platforms/cloud/manifests.ts';
import { findPlatform, platformNamed, PLATFORMS } from '../platforms/index.ts';
import { renderAnswers } from './answers-file.ts';
import { MASK } from '../../../shared/common/masking.ts';
import { mapTexts } from '../../../shared/common/maps.ts';
import { FORM_KEYS } from './forms.ts';
import { withoutBlanks } from './problems.ts';
import { redactError, redactor } from './redact.ts';
import { secretsOf, withoutSecrets } from './secrets.ts';
import { withoutKeptAddons } from './template-addons.ts';

/** Names only what differs from the defaults. */
function commandFor(answers: Answers): string {
  // Lists and maps read better in a file.
  if (FORM_KEYS.some((key) => answers[key])) return `slipway cluster create -f ${shellWord(`${answers.name}.yaml`)}`;
  const { defaults } = platformNamed(answers.platform).info;
  const changed = (['kubernetesVersion', 'controlPlanes', 'workers', 'template'] as const).filter(
    (key) => answers[key] !== defaults[key],
  );
  const settings = [...changed.map((key) => [key, answers[key]]), ...Object.entries(answers.variables)];
  return [
    ...['slipway', 'cluster', 'create', answers.name],
    ...(answers.platform === PLATFORMS[0].info.id ? [] : ['--platform', answers.platform]),
    ...settings.flatMap(([key, value]) => ['--set', `${key}=${value}`]),
  ]
    .map(shellWord)
    .join(' ');
}

/** A Secret shows only its keys, since it may hold credentials that came from a file or a profile. */
function withMaskedData(manifest: Manifest): Manifest {
  if (manifest.kind !== 'Secret') return manifest;
  const masked = Object.entries(manifest)
    .filter(([part]) => part === 'data' || part === 'stringData')
    .map(([part, values]) => [part, Object.fromEntries(Object.keys(values ?? {}).map((key) => [key, MASK]))]);
  return { ...manifest, ...Object.fromEntries(masked) } as Manifest;
}

async function redacted<Value>(answers: Answers, make: () => Promise<Value>): Promise<Value> {
  const redact = await redactor(answers);
  try {
    return mapTexts(await make(), redact);
  } catch (error) {
    throw redactError(error, redact);
  }
}

export function maskedManifests(answers: Answers): Promise<Manifest[]> {
  return redacted(answers, async () => (await platformNamed(answers.platform).manifests(answers)).map(withMaskedData));
}

export function maskedPlan(answers: Answers): Promise<Plan> {
  return redacted(answers, () => planOf(platformNamed(answers.platform), answers));
}

export function renderManifests(manifests: readonly Manifest[]): string {
  return manifests.map(toKubeYaml).join('---\n');
}

/** The answers that a template has no use for, such as GKE's version. A file that held them would be refused. */
async function unusedBy(answers: Answers): Promise<Record<string, undefined>> {
  const platform = findPlatform(answers.platform);
  if (!platform) return {};
  const fixed = Object.entries(await fixedAnswers(platform, answers).catch(() => ({})));
  return Object.fromEntries(fixed.flatMap(([key, value]) => (value === undefined ? [[key, value]] : [])));
}

/** Needs no complete answers, so that unfinished ones can be saved. */
export async function answersFileOf(given: Answers): Promise<string> {
  const answers = withoutBlanks(given);
  return renderAnswers({ ...(await withoutSecrets(answers)), ...(await unusedBy(answers)) });
}

export async function previewAnswers(given: Answers): Promise<Preview> {
  const answers = withoutBlanks(given);
  const { kubernetesVersion, controlPlanes, workers } = answers;
  const platform = platformNamed(answers.platform);
  const secrets = Object.keys(await secretsOf(answers));
  const reminder = secrets.length > 0 ? `# First export ${secrets.join(', ')}.\n` : '';
  const plan = await maskedPlan(answers);
  return {
    manifests: renderManifests(await maskedManifests(answers)),
    command: reminder + commandFor(await withoutSecrets(await withoutKeptAddons(answers))),
    answersFile: await answersFileOf(answers),
    ...((platform.templates || plan.addons.length > 0) && { plan }),
    ...(platform.templates && { shape: { kubernetesVersion, controlPlanes, workers } }),
  };
}
