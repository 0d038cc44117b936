import { Lock, Unlink } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { applicationOf } from '../../../shared/common/models/names.ts';
import {
  endText,
  isPeer,
  isUnit,
  type RelationDataView,
  type RelationEnd,
  type RelationView,
} from '../../../shared/common/models/relations.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { Select } from '../../fields/Select.tsx';
import { useQuery } from '../../state/use-query.ts';
import { Button } from '../../ui/Button.tsx';
import { Card, Placeholder } from '../../ui/Card.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Badge } from '../../ui/Status.tsx';
import styles from './RelationCard.module.css';
import { relationName } from './wording.ts';

const SHOWN_LENGTH = 600;
const ROLES: Record<RelationEnd['role'], string> = { provides: 'provides', requires: 'requires', peer: 'peers over' };

interface Props {
  modelRef: ModelRef;
  relation: RelationView;
  all: RelationView[];
  onShow: (relation: number) => void;
  onUnrelate: () => void;
}

export function RelationCard({ modelRef, relation, all, onShow, onUnrelate }: Props): ReactNode {
  const { latest } = useQuery('relation.data', { ref: modelRef, id: relation.id }, [
    relation.dataVersion,
    relation.units,
  ]);
  const data = latest?.input.id === relation.id ? latest.result : undefined;
  const aside = (
    <>
      {relation.dying && <Badge tone="warn" label="Ending" />}
      <div className={styles.choice}>
        <Select
          aria-label="Relation"
          size="small"
          options={all.map((one) => ({ id: String(one.id), label: relationName(one) }))}
          value={String(relation.id)}
          onChange={(id) => onShow(Number(id))}
        />
      </div>
      {!isPeer(relation) && (
        <Button size="small" icon={Unlink} onPress={onUnrelate}>
          Unrelate
        </Button>
      )}
    </>
  );
  return (
    <Card title="Relation data" aside={aside}>
      {data?.ok ? (
        <div className={styles.ends}>
          {relation.ends.toReversed().map((end) => (
            <section key={end.application} className={styles.end} aria-label={`Data of ${end.application}`}>
              <h3>
                {endText(end)}{' '}
                <span>
                  {ROLES[end.role]} {relation.interface}
                </span>
              </h3>
              <Bags bags={data.value.bags.filter(({ owner }) => applicationOf(owner) === end.application)} />
            </section>
          ))}
        </div>
      ) : (
        <Placeholder>{data ? data.failure.message : 'Reading…'}</Placeholder>
      )}
    </Card>
  );
}

function Bags({ bags }: Pick<RelationDataView, 'bags'>): ReactNode {
  return (
    <>
      {bags.map(({ owner, entries }) => (
        <div key={owner} className={styles.bag}>
          <h4>{isUnit(owner) ? owner : 'Application'}</h4>
          {entries.length === 0 ? (
            <p>Nothing set</p>
          ) : (
            <dl>
              {entries.map((entry) => (
                <Fragment key={entry.key}>
                  <dt>
                    <code>{entry.key}</code>
                  </dt>
                  <dd>
                    <Value name={`${entry.key} of ${owner}`} value={entry.value} masked={entry.masked} />
                  </dd>
                </Fragment>
              ))}
            </dl>
          )}
        </div>
      ))}
      {!bags.some(({ owner }) => isUnit(owner)) && <p className={styles.bag}>No unit is in the relation.</p>}
    </>
  );
}

function Value({ name, value, masked }: { name: string; value: string; masked: boolean }): ReactNode {
  return (
    <>
      <code>{value.length > SHOWN_LENGTH ? `${value.slice(0, SHOWN_LENGTH)}…` : value}</code>
      {masked ? (
        <span className={styles.masked}>
          <Lock aria-hidden /> Masked
        </span>
      ) : (
        <CopyButton variant="quiet" size="small" aria-label={`Copy ${name}`} source={() => value} />
      )}
    </>
  );
}
