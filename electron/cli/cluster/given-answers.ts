import type { Answers } from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { readDraft } from '../../engine/answers/answers-file.ts';
import { type Draft, isAnswerKey, VARIABLE_PREFIX } from '../../engine/answers/draft.ts';
import { resolveDraft, type ResolveOptions } from '../../engine/answers/resolve.ts';
import { recallAccount } from '../../engine/credentials/accounts.ts';
import { parsePairs } from '../grammar/pairs.ts';
import type { Invocation } from '../invocation.ts';
import { secretAsker } from '../terminal/ask.ts';
import { addShapeFlags, type ShapeFlags } from './shape-flags.ts';

export interface AnswerOptions extends ShapeFlags {
  file?: string;
  platform?: string;
  set?: string[];
}

/** The command line wins over the file. */
export async function draftOf(name: string | undefined, options: AnswerOptions): Promise<Draft> {
  const { file, platform, set = [] } = options;
  const draft: Draft = file === undefined ? new Map() : await readDraft(file);
  for (const [key, text] of Object.entries(parsePairs('--set', set))) {
    // What stands before the "=" is named in later errors, and a pasted secret may hold one.
    if (!/^[\w.-]+$/.test(key))
      throw new InputError('usage', '--set takes KEY=VALUE, where KEY holds only letters, digits, "_", "." and "-".', {
        remedy: 'For example: --set workers=0',
      });
    const isField = isAnswerKey(key) || key.startsWith(VARIABLE_PREFIX);
    draft.set(isField ? key : VARIABLE_PREFIX + key, { text, place: `--set ${key}` });
  }
  addShapeFlags(draft, options);
  if (platform !== undefined) draft.set('platform', { text: platform, place: '--platform' });
  if (name !== undefined) draft.set('name', { text: name, place: `name ${JSON.stringify(name)}` });
  if (!draft.has('name')) draft.set('name', { text: '', place: file ?? 'NAME' });
  return draft;
}

export function resolveAloud(invocation: Invocation, draft: Draft, options: ResolveOptions): Promise<Answers> {
  return resolveDraft(draft, process.env, {
    recall: recallAccount,
    ask: secretAsker(invocation),
    notice: (message) => invocation.output.notice(message),
    ...options,
  });
}
