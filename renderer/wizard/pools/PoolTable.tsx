// The pools of a cluster in a cloud. A key that the platform refuses is shown too, so that it can be taken out.
import { useState, type ReactNode } from 'react';
import type { Pool } from '../../../shared/common/answers.ts';
import type { PoolKeys } from '../../../shared/common/platforms.ts';
import { RowsEditor } from '../../forms/RowsEditor.tsx';
import { formatCount } from '../../ui/format.ts';
import { changeAnswers } from '../draft.ts';
import { withNewPool, withoutPool, withPool } from '../hosts/host-list.ts';
import type { Form } from '../use-form.ts';
import { PoolRow } from './PoolRow.tsx';

interface Props {
  form: Form;
  keys: PoolKeys | undefined;
  /** The user has just turned the workers into its first pool. */
  isNew: boolean;
}

export function PoolTable({ form, keys = {}, isNew }: Props): ReactNode {
  const { pools = [], workers, controlPlanes } = form.answers;
  const list = { pools, workers, controlPlanes };
  // A row holds what is typed in it, so it keeps its key when an earlier one goes.
  const [rowKeys, setRowKeys] = useState(pools.map((_, index) => index));
  const [added, setAdded] = useState(isNew ? 0 : undefined);
  const has = (key: keyof PoolKeys & keyof Pool): boolean =>
    keys[key] !== undefined || pools.some((pool) => pool[key] !== undefined);
  const shows = { machineType: has('machineType'), diskGiB: has('diskGiB'), zones: has('zones'), spot: has('spot') };
  const take = (next: Pick<typeof form.answers, 'pools' | 'workers'>): void =>
    changeAnswers({ pools: next.pools, workers: next.workers });

  function add(): void {
    const key = (rowKeys.at(-1) ?? 0) + 1;
    setRowKeys([...rowKeys, key]);
    setAdded(key);
    take(withPool(withNewPool(list), pools.length, { size: 1 }));
  }
  function remove(index: number): void {
    setRowKeys(rowKeys.toSpliced(index, 1));
    take(withoutPool(list, index));
  }

  const columns: [string, string][] = [
    ['Name', '2fr'],
    ['Workers', '112px'],
  ];
  if (shows.machineType) columns.push(['Machine type', '3fr']);
  if (shows.diskGiB) columns.push(['Disk (GiB)', '72px']);
  return (
    <RowsEditor
      title="Pools of workers"
      help={`${formatCount(workers, 'worker')} in all. An empty field takes the cluster’s answer.`}
      columns={[...columns, ['', 'var(--control)']]}
      problem={form.problemOf('pools') ?? form.problemOf('workers')}
      addLabel="Add a pool"
      onAdd={add}
    >
      {pools.map((pool, index) => (
        <PoolRow
          key={rowKeys[index]}
          form={form}
          pool={pool}
          index={index}
          keys={keys}
          shows={shows}
          isNew={rowKeys[index] === added}
          onChange={(change) => take(withPool(list, index, change))}
          onRemove={() => remove(index)}
        />
      ))}
    </RowsEditor>
  );
}
