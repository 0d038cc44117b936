import { Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Pool } from '../../../shared/common/answers.ts';
import { TextField } from '../../fields/TextField.tsx';
import { Section } from '../../forms/Section.tsx';
import { Button } from '../../ui/Button.tsx';
import { changeAnswers } from '../draft.ts';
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

const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

function labelsOf(text: string): Pool['labels'] {
  return Object.fromEntries(wordsOf(text).map((word) => [word.split('=')[0] ?? '', word.replace(/^[^=]*=?/, '')]));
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
  const labels = Object.entries(pool.labels ?? {}).map((pair) => pair.join('='));
  const [typed, setTyped] = useState({
    name: pool.name,
    labels: labels.join(', '),
    taints: pool.taints?.join(', ') ?? '',
  });
  const problem = (key: string): string | undefined =>
    problems.find(({ field }) => field.startsWith(`pools.${index}.${key}`))?.message;
  const isTaken = (name: string): boolean =>
    answers.pools?.some((one, at) => at !== index && one.name === name) ?? false;

  function type(key: keyof typeof typed, text: string, change: Partial<Pool>): void {
    setTyped({ ...typed, [key]: text });
    changeAnswers(withPool(answers, index, change));
  }

  return (
    <div className={styles.pool} role="group" aria-label={`Pool ${index + 1}`}>
      <TextField
        label="Name"
        value={typed.name}
        problem={isTaken(typed.name) ? 'Another pool has this name.' : (problem('name') ?? problem('size'))}
        // A name that passes through another pool's as it is typed must not mix their hosts.
        onChange={(name) => type('name', name, isTaken(name) ? {} : { name })}
        onBlur={() => setTyped({ ...typed, name: pool.name })}
      />
      <TextField
        label="Labels"
        placeholder="tier=web, disk=ssd"
        value={typed.labels}
        problem={problem('labels') ?? problem('variables')}
        onChange={(text) => type('labels', text, { labels: labelsOf(text) })}
      />
      <TextField
        label="Taints"
        placeholder="dedicated=web:NoSchedule"
        value={typed.taints}
        problem={problem('taints')}
        onChange={(text) => type('taints', text, { taints: wordsOf(text) })}
      />
      <Button
        variant="quiet"
        icon={Trash2}
        aria-label={`Remove the pool ${pool.name}`}
        onPress={() => changeAnswers(withoutPool(answers, index))}
      />
    </div>
  );
}
