import { type Answers, ANSWERS_VERSION, type FieldProblem } from '../../shared/answers.ts';
import { findPlatform, PLATFORMS } from '../platforms/index.ts';
import { type Draft, refuseOtherVersion, VARIABLE_PREFIX } from './draft.ts';
import { problemsOf, refuseProblems, withoutBlanks } from './problems.ts';

/** `1.34.3` and `v1.34` both mean `v1.34.3`, if that is on offer. */
function fullVersion(given: string, offered: readonly string[]): string {
  const wanted = given.startsWith('v') ? given : `v${given}`;
  return offered.find((version) => version === wanted || version.replace(/\.\d+$/, '') === wanted) ?? given;
}

/** Fills in the environment's variables and the defaults, and refuses a draft that has any problem. */
export function resolveDraft(given: Draft, environment: NodeJS.ProcessEnv = process.env): Answers {
  const draft = new Map(given);
  const textOf = (field: string): string | undefined => draft.get(field)?.text;
  const placeOf = (field: string): string => draft.get(field)?.place ?? field;

  refuseOtherVersion(draft);
  const platformId = textOf('platform') ?? PLATFORMS[0].info.id;
  const { info, environmentVariables } = findPlatform(platformId) ?? PLATFORMS[0];
  for (const name of environmentVariables) {
    const text = environment[name];
    if (text && !draft.has(VARIABLE_PREFIX + name)) draft.set(VARIABLE_PREFIX + name, { text, place: `$${name}` });
  }
  const count = (field: 'controlPlanes' | 'workers'): number => {
    const text = textOf(field);
    if (text === undefined) return info.defaults[field];
    return /^\d+$/.test(text) ? Number(text) : Number.NaN;
  };
  const variables = [...draft].filter(([field]) => field.startsWith(VARIABLE_PREFIX));
  const answers = withoutBlanks({
    version: ANSWERS_VERSION,
    name: textOf('name') ?? '',
    platform: platformId,
    kubernetesVersion: fullVersion(
      textOf('kubernetesVersion') ?? info.defaults.kubernetesVersion,
      info.kubernetesVersions,
    ),
    controlPlanes: count('controlPlanes'),
    workers: count('workers'),
    variables: Object.fromEntries(variables.map(([field, { text }]) => [field.slice(VARIABLE_PREFIX.length), text])),
  });

  const template: FieldProblem[] =
    draft.has('template') && info.id === platformId
      ? [{ field: 'template', message: `The ${platformId} platform makes its own manifests and takes no template.` }]
      : [];
  refuseProblems([...problemsOf(answers), ...template], placeOf);
  return answers;
}
