import type { ReactNode } from 'react';
import type { ConditionNode } from '../../shared/runs.ts';
import { Disclosure } from '../ui/Disclosure.tsx';
import { StatusIcon } from '../ui/Status.tsx';
import { OBJECT_APPEARANCE } from './appearance.ts';
import styles from './ConditionTree.module.css';

export function ConditionTree({ root }: { root: ConditionNode }): ReactNode {
  return (
    <ul className={styles.tree}>
      <Branch node={root} />
    </ul>
  );
}

function Branch({ node }: { node: ConditionNode }): ReactNode {
  const { role, kind, name, state, summary, conditions, children } = node;
  const unmetFirst = conditions.toSorted((a, b) => Number(a.good) - Number(b.good));
  const met = conditions.filter(({ good }) => good).length;
  return (
    <li className={styles.branch}>
      <div className={styles.object} data-has-children={children.length > 0 || undefined}>
        <StatusIcon {...OBJECT_APPEARANCE[state]} />
        <div>
          <p className={styles.heading}>
            <strong>{role}</strong>
            <span title={`${kind}/${name}`}>{kind === role ? name : kind}</span>
          </p>
          <p className={styles.summary}>{summary}</p>
          {conditions.length > 0 && (
            <Disclosure size="small" label={`${met} of ${conditions.length} conditions met`}>
              <ul className={styles.conditions}>
                {unmetFirst.map(({ type, status, good, reason, message }) => (
                  <li key={type}>
                    <StatusIcon tone={good ? 'good' : 'idle'} label={good ? 'Met' : 'Not met'} />
                    <span>{type}</span>
                    <span className={styles.status}>{status}</span>
                    {!good && <p>{message || reason}</p>}
                  </li>
                ))}
              </ul>
            </Disclosure>
          )}
        </div>
      </div>
      {children.length > 0 && (
        <ul className={styles.children}>
          {children.map((child) => (
            <Branch key={`${child.kind}/${child.name}`} node={child} />
          ))}
        </ul>
      )}
    </li>
  );
}
