import { Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Pool } from '../../../shared/common/answers.ts';
import { TextField } from '../../fields/TextField.tsx';
import { Section } from '../../forms/Section.tsx';
import { Button } from '../../ui/Button.tsx';
import { changeAnswers } from '../draft.ts';
import { LabelsAndTaints } from '../pools/LabelsAndTaints.tsx';
import type { Form } from '../use-form.ts';
import { withNewPool, withoutPool, withPool } from './host-list.ts';
import styles from './Hosts.module.css';

export function Pools({ form }: { form: Form }): ReactNode {
  const { pools = [] } = form.answers;
  return (
    <Section title="Pools" intro="Optional. A pool gives its workers the same labels and taints.">
      {pools.map((pool, index) => (
        // A removal moves the rows up, and what is typed in them must not stay behind.
        <PoolFields key={`${index} of ${pools.length}`} form={form} pool={pool} index={index} />
      ))}
      <div className={styles.add}>
        <Button size="small" icon={Plus} onPress={() => changeAnswers(withNewPool(form.answers))}>
          Add a pool
        </Button>
      </div>
    </Section>
  );
}

function PoolFields({
  form: { answers, problems },
  pool,
  index,
}: {
  form: Form;
  pool: Pool;
  index: number;
}): ReactNode {
  const [typed, setTyped] = useState(pool.name);
  const problem = (key: string): string | undefined =>
    problems.find(({ field }) => field.startsWith(`pools.${index}.${key}`))?.message;
  const refused = ['variables', 'machineType', 'diskGiB', 'zones', 'spot'].map(problem).find(Boolean);
  const isTaken = (name: string): boolean =>
    answers.pools?.some((one, at) => at !== index && one.name === name) ?? false;

  const change = (to: Partial<Pool>): void => changeAnswers(withPool(answers, index, to));

  function rename(name: string): void {
    setTyped(name);
    // A name that passes through another pool's as it is typed must not mix their hosts.
    if (!isTaken(name)) change({ name });
  }

  return (
    <div className={styles.pool} role="group" aria-label={`Pool ${index + 1}`}>
      <TextField
        label="Name"
        value={typed}
        problem={isTaken(typed) ? 'Another pool has this name.' : (problem('name') ?? problem('size') ?? refused)}
        onChange={rename}
        onBlur={() => setTyped(pool.name)}
      />
      <LabelsAndTaints pool={pool} problemOf={problem} onChange={change} />
      <Button
        variant="quiet"
        icon={Trash2}
        aria-label={`Remove the pool ${pool.name}`}
        onPress={() => changeAnswers(withoutPool(answers, index))}
      />
    </div>
  );
}
