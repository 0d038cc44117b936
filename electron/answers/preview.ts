import type { Answers, Preview } from '../../shared/answers.ts';
import { toKubeYaml } from '../kube/kubeconfig.ts';
import { platformNamed, PLATFORMS } from '../platforms/index.ts';
import { renderAnswers } from './answers-file.ts';
import { withoutBlanks } from './problems.ts';

export function shellWord(word: string): string {
  return /^[\w./:=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** Names only what differs from the defaults. */
function commandFor(answers: Answers): string {
  const { defaults } = platformNamed(answers.platform).info;
  const changed = (['kubernetesVersion', 'controlPlanes', 'workers'] as const).filter(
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

export async function previewAnswers(given: Answers): Promise<Preview> {
  const answers = withoutBlanks(given);
  return {
    manifests: (await platformNamed(answers.platform).manifests(answers)).map(toKubeYaml).join('---\n'),
    command: commandFor(answers),
    answersFile: renderAnswers(answers),
  };
}
