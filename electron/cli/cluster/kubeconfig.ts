import { InputError } from '../../../shared/common/errors.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import { readKubeconfig } from '../../engine/clusters/workloads.ts';
import { Cancelled } from '../../engine/runs/endings.ts';
import { describeClash, mergeKubeconfig, type MergeRequest, planMerge } from '../../engine/user-kubeconfig/merge.ts';
import type { Invocation } from '../invocation.ts';
import { askLine, canAsk } from '../terminal/ask.ts';

interface KubeconfigOptions {
  merge?: boolean;
  into?: string;
  as?: string;
  use?: boolean;
}

/** Asks until the name is free, or the user agrees to replace what has it. */
async function settleClash(invocation: Invocation, name: string, request: MergeRequest): Promise<MergeRequest> {
  for (let context = request.context ?? name; ;) {
    const { file, clashes } = await planMerge(name, { ...request, context });
    if (clashes.length === 0) return { ...request, context };
    invocation.output.progress(describeClash(file, context, clashes));
    const typed = await askLine(invocation, 'Type another name, or "replace", or nothing to stop: ');
    if (typed === '') throw new Cancelled('Nothing was changed.');
    if (typed === 'replace') return { ...request, context, replace: true };
    context = typed;
  }
}

async function merge(invocation: Invocation, name: string, options: KubeconfigOptions): Promise<void> {
  const { output, yes } = invocation;
  const asked = { context: options.as, file: options.into, use: options.use, replace: yes };
  const result = await mergeKubeconfig(
    name,
    !yes && canAsk(invocation) ? await settleClash(invocation, name, asked) : asked,
  );
  const { file, context, changed, backup } = result;
  const where = options.into === undefined ? '' : ` --kubeconfig ${shellWord(file)}`;
  const lines = [
    `${file} ${changed ? 'now' : 'already'} has the context "${context}".`,
    backup && `The file as it was is in ${backup}.`,
    options.use
      ? 'It is the current context.'
      : `To use it:\n  kubectl${where} config use-context ${shellWord(context)}`,
  ];
  output.succeed(result, lines.filter(Boolean).join('\n'));
}

export async function kubeconfig(invocation: Invocation, name: string, options: KubeconfigOptions): Promise<void> {
  if (options.merge) return merge(invocation, name, options);
  const [stray] = Object.keys(options);
  if (stray) throw new InputError('usage', `--${stray} is only for --merge.`, { remedy: 'Add --merge.' });
  const text = await readKubeconfig(name);
  invocation.output.verbatim(text);
  invocation.output.succeed({ kubeconfig: text, path: new ClusterStore(name).kubeconfig });
}
