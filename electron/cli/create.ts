import { InputError } from '../../shared/errors.ts';
import { readDraft } from '../answers/answers-file.ts';
import { type Draft, isAnswerKey, VARIABLE_PREFIX } from '../answers/draft.ts';
import { previewAnswers } from '../answers/preview.ts';
import { resolveDraft } from '../answers/resolve.ts';
import { checkMachine } from '../clusters/checks.ts';
import { createCluster, refuseTakenName } from '../clusters/operations.ts';
import { ClusterStore } from '../clusters/store.ts';
import { platformNamed } from '../platforms/index.ts';
import { describeCheck, refuseBlocked } from './doctor.ts';
import { followRun } from './follow-run.ts';
import type { Invocation } from './invocation.ts';

export interface CreateOptions {
  file?: string;
  platform?: string;
  set?: string[];
  dryRun?: boolean;
}

/** The command line wins over the file. */
async function draftOf(name: string | undefined, { file, platform, set = [] }: CreateOptions): Promise<Draft> {
  const draft: Draft = file === undefined ? new Map() : await readDraft(file);
  for (const setting of set) {
    const [, key, text] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (key === undefined || text === undefined) {
      throw new InputError('usage', `--set takes KEY=VALUE, not ${JSON.stringify(setting)}.`, {
        remedy: 'For example: --set workers=0',
      });
    }
    const isField = isAnswerKey(key) || key.startsWith(VARIABLE_PREFIX);
    draft.set(isField ? key : VARIABLE_PREFIX + key, { text, place: `--set ${key}` });
  }
  if (platform !== undefined) draft.set('platform', { text: platform, place: '--platform' });
  if (name !== undefined) draft.set('name', { text: name, place: `name ${JSON.stringify(name)}` });
  if (!draft.has('name')) draft.set('name', { text: '', place: file ?? 'NAME' });
  return draft;
}

export async function create(invocation: Invocation, name: string | undefined, options: CreateOptions): Promise<void> {
  const { output, timeoutMs, interrupted } = invocation;
  const answers = resolveDraft(await draftOf(name, options));
  if (options.dryRun) {
    return output.succeed(
      { manifests: await platformNamed(answers.platform).manifests(answers) },
      (await previewAnswers(answers)).manifests,
    );
  }

  await refuseTakenName(new ClusterStore(answers.name));
  const checks = await checkMachine(answers, { verify: false });
  refuseBlocked(checks);
  for (const check of checks.filter(({ status }) => status === 'warn')) {
    output.event({ type: 'check', ...check });
    output.progress(describeCheck(output, check, process.stderr));
  }
  interrupted.throwIfAborted();
  await followRun(invocation, await createCluster(answers, { timeoutMs }));
}
