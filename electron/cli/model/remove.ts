import { planRemoval, removeModel } from '../../models/remove-model.ts';
import { targetOf, type TargetOptions } from '../grammar/target.ts';
import type { Invocation } from '../invocation.ts';
import { confirmDeletion } from '../terminal/confirm.ts';
import { followToSuccess } from '../terminal/follow-run.ts';
import { withinLimit } from '../within-limit.ts';

export async function remove(
  invocation: Invocation,
  model: string,
  options: TargetOptions & { force?: boolean },
): Promise<void> {
  const removal = await planRemoval({ target: targetOf(options), model }, withinLimit(invocation));
  const { server, ownNamespace } = removal;
  const contents = ownNamespace ? 'its namespace and all that is in it' : 'its applications and their volumes';
  await confirmDeletion(invocation, model, `This removes the model "${model}" from ${server}, with ${contents}.`);
  const run = await removeModel(removal, { timeoutMs: invocation.timeoutMs, force: options.force });
  const { notes } = await followToSuccess(invocation, run);
  invocation.output.succeed({ name: model, server, notes }, `The model "${model}" is removed.`);
}
