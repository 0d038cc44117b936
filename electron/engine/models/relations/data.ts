// Relations with their data, as the window and `app relations` show them.
import { InputError } from '../../../../shared/common/errors.ts';
import {
  bagsOf,
  type DataBag,
  isUnit,
  type ModelRelations,
  type RelationDataView,
  relationsOf,
  relationViews,
} from '../../../../shared/common/models/relations.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import { MASK } from '../../../../shared/common/masking.ts';
import { listRelations } from '../../../../shared/node/juju/relations.ts';
import { openApplication, openOwnModel } from '../applications/application.ts';
import { placeOf } from './records.ts';
import { isSensitive } from './sensitive.ts';

export interface DataOptions {
  /** Show what looks like a secret too. The content of a charm's secret is never shown. */
  reveal?: boolean;
}

function bagView({ owner, values }: Pick<DataBag, 'owner' | 'values'>, reveal: boolean): RelationDataView['bags'][0] {
  const entries = values.map(([key, value]) => {
    const masked = !reveal && isSensitive(key, value);
    return { key, value: masked ? MASK : value, masked };
  });
  return { owner, entries: entries.sort((a, b) => a.key.localeCompare(b.key, 'en')) };
}

function relationDataViews(model: ModelRelations, { reveal = false }: DataOptions): RelationDataView[] {
  return relationViews(model).map((view) => {
    const bags = view.ends.flatMap(({ application }) => {
      const present = bagsOf(model.bags, view.id, application);
      const own = present.find(({ owner }) => owner === application) ?? { owner: application, values: [] };
      return [own, ...present.filter(({ owner }) => isUnit(owner))];
    });
    return { ...view, bags: bags.map((bag) => bagView(bag, reveal)) };
  });
}

export async function readRelationData(
  ref: ModelRef,
  id: number,
  options: DataOptions,
  signal: AbortSignal,
): Promise<RelationDataView> {
  const model = await openOwnModel(ref, signal);
  const ids = Number.isSafeInteger(id) && id >= 0 ? [id] : [];
  const [view] = relationDataViews(await listRelations(placeOf(model), signal, ids), options);
  if (view) return view;
  throw new InputError('no-such-relation', `The model "${model.name}" has no relation ${id}.`, {
    remedy: '`slipway app relations` shows the relations.',
  });
}

/** Without `application`, reads all of the model's relations. */
export async function readRelations(
  ref: ModelRef,
  application: string | undefined,
  options: DataOptions,
  signal: AbortSignal,
): Promise<RelationDataView[]> {
  const model =
    application === undefined
      ? await openOwnModel(ref, signal)
      : (await openApplication(ref, application, signal)).model;
  const views = relationDataViews(await listRelations(placeOf(model), signal), options);
  return application === undefined ? views : relationsOf(views, application);
}
