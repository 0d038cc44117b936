import { Network } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { isPeer } from '../../../shared/common/models/relations.ts';
import { Empty } from '../../ui/Empty.tsx';
import type { Question } from '../dialogs/ModelDialog.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { ModelMap } from './ModelMap.tsx';
import { RelationCard } from './RelationCard.tsx';

export function RelationsPanel({ model, ask }: { model: OpenModel; ask: (question: Question) => void }): ReactNode {
  const { applications, relations = [] } = model;
  const [chosen, setChosen] = useState<number>();
  const shown = relations.find(({ id }) => id === chosen) ?? relations.findLast((relation) => !isPeer(relation));
  const card = useRef<HTMLDivElement>(null);
  // Under a tall map, the card would change out of sight.
  useEffect(() => {
    if (chosen !== undefined) card.current?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  if (applications.length === 0)
    return (
      <Empty icon={Network} title="Nothing to relate yet" text="Applications and their relations are drawn here." />
    );

  return (
    <>
      <ModelMap
        applications={applications}
        relations={relations}
        shown={shown?.id}
        onShow={setChosen}
        onRelate={(name, other) => {
          // So that the new relation is the one on show.
          setChosen(undefined);
          ask({ about: 'relate', name, other });
        }}
      />
      {shown && (
        <div ref={card}>
          <RelationCard
            modelRef={model.ref}
            relation={shown}
            all={relations}
            onShow={setChosen}
            onUnrelate={() => ask({ about: 'unrelate', relation: shown.id })}
          />
        </div>
      )}
    </>
  );
}
