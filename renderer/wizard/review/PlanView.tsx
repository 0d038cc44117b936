import type { ReactNode } from 'react';
import type { Plan } from '../../../shared/common/answers.ts';
import { BoxedTable } from '../../forms/BoxedTable.tsx';
import { Bullets } from '../../forms/Bullets.tsx';
import { Part } from '../../forms/Review.tsx';
import { Help } from '../../forms/Section.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { StatusText } from '../../ui/Status.tsx';
import styles from './ReviewStep.module.css';

export function PlanView({ plan: { resources, addons, mustAdd } }: { plan: Plan }): ReactNode {
  const billedFirst = resources.toSorted((a, b) => Number(b.billed) - Number(a.billed));
  return (
    <>
      {mustAdd.length > 0 && (
        <Notice tone="warn" title="What you must add yourself">
          <Bullets items={mustAdd} />
        </Notice>
      )}
      {resources.length > 0 && (
        <section className={styles.plan} aria-label="What is created">
          <h3>What is created</h3>
          <BoxedTable
            columns={['Resource', 'Count', 'Detail', 'Cost']}
            rows={billedFirst.map(({ what, count, detail, billed }) => [
              what,
              count,
              detail,
              <StatusText key="cost" tone={billed ? 'warn' : 'idle'} label={billed ? 'Billed' : 'Not billed'} />,
            ])}
          />
          <Help>
            It all stays, and what is billed costs money, until you delete the cluster. Once it is built, nothing
            reconciles it unless you ask.
          </Help>
        </section>
      )}
      {addons.length > 0 && (
        <Part title="Add-ons">
          <Bullets items={addons} />
        </Part>
      )}
    </>
  );
}
