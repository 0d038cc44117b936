import { useEffect, useState } from 'react';
import type { Result } from '../../../shared/common/ipc/contract.ts';
import type { RelationDataView, RelationView } from '../../../shared/common/models/relations.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { call } from '../../state/bridge.ts';

/** Read again after each change. The last answer stays until the next comes, so that the view does not blink. */
export function useRelationData(ref: ModelRef, relation: RelationView): Result<RelationDataView> | undefined {
  const { id, dataVersion, units } = relation;
  const question = JSON.stringify({ input: { ref, id }, dataVersion, units });
  const [latest, setLatest] = useState<{ id: number; result: Result<RelationDataView> }>();
  useEffect(() => {
    let isWanted = true;
    const { input } = JSON.parse(question) as { input: { ref: ModelRef; id: number } };
    void call('relation.data', input).then((result) => isWanted && setLatest({ id: input.id, result }));
    return () => {
      isWanted = false;
    };
  }, [question]);
  return latest?.id === id ? latest.result : undefined;
}
