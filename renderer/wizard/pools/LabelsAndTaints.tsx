import type { ReactNode } from 'react';
import type { Pool } from '../../../shared/common/answers.ts';
import { ListField } from '../settings/ListField.tsx';
import { labelsOf, pairWords } from '../settings/values.ts';

interface Props {
  pool: Pool;
  problemOf: (key: keyof Pool) => string | undefined;
  onChange: (change: Partial<Pool>) => void;
}

export function LabelsAndTaints({ pool, problemOf, onChange }: Props): ReactNode {
  return (
    <>
      <ListField
        label="Labels"
        placeholder="e.g. tier=web, disk=ssd"
        initial={pairWords(pool.labels)}
        problem={problemOf('labels')}
        onChange={(words) => onChange({ labels: labelsOf(words) })}
      />
      <ListField
        label="Taints"
        placeholder="e.g. gpu=true:NoSchedule"
        initial={pool.taints}
        problem={problemOf('taints')}
        onChange={(taints) => onChange({ taints })}
      />
    </>
  );
}
