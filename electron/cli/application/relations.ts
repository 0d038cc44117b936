// The `slipway app` commands for relations.
import { type RelationDataView, relationText } from '../../../shared/common/models/relations.ts';
import type { OperationRequest } from '../../../shared/common/requests.ts';
import { readRelations } from '../../engine/models/relations/data.ts';
import type { RelateResult } from '../../engine/models/relations/relate.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import { type Invocation, withinLimit } from '../invocation.ts';
import { runToSuccess } from '../terminal/follow-run.ts';
import { table } from '../terminal/table.ts';

async function follow(invocation: Invocation, request: OperationRequest, outcome: string): Promise<void> {
  const { operation, model, notes, result } = await runToSuccess(invocation, request);
  const { relation, applications } = result as RelateResult;
  const rows = applications
    .flatMap(({ units }) => units)
    .map(({ name, leader, status, message }) => [`${name}${leader ? '*' : ''}`, status, message]);
  const units = rows.length > 0 ? `\n${table(['UNIT', 'STATUS', 'MESSAGE'], rows)}` : '';
  invocation.output.succeed(
    { operation, model: model?.model, relation, applications, notes },
    `Relation ${relation.id} (${relationText(relation)}) is ${outcome}.${units}`,
  );
}

export async function relate(invocation: Invocation, one: string, other: string, options: ModelOptions): Promise<void> {
  await follow(invocation, { operation: 'relate', ref: modelRefOf(options), endpoints: [one, other] }, 'in place');
}

export async function unrelate(
  invocation: Invocation,
  one: string,
  other: string,
  options: ModelOptions & { force?: boolean },
): Promise<void> {
  const ref = modelRefOf(options);
  await follow(invocation, { operation: 'unrelate', ref, endpoints: [one, other], force: options.force }, 'removed');
}

function dataText(view: RelationDataView): string {
  const bags = view.bags.flatMap(({ owner, entries }) => [
    `  ${owner}${entries.length > 0 ? '' : ' (no data)'}`,
    ...entries.map(({ key, value }) => `    ${`${key}: ${value}`.replaceAll('\n', '\n      ')}`),
  ]);
  const title = `Relation ${view.id}: ${relationText(view)} (${view.interface}${view.dying ? ', being removed' : ''})`;
  return [title, ...bags].join('\n');
}

export async function relations(
  invocation: Invocation,
  name: string | undefined,
  options: ModelOptions & { reveal?: boolean },
): Promise<void> {
  const views = await readRelations(modelRefOf(options), name, options, withinLimit(invocation));
  const none = `"${name ?? options.model}" has no relations.`;
  invocation.output.succeed({ model: options.model, relations: views }, views.map(dataText).join('\n\n') || none);
}
