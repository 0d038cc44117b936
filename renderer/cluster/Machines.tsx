import { type ReactNode, useState } from 'react';
import { describeVolume } from '../../shared/common/cluster-contents.ts';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import {
  HEALTH_LABELS,
  type MachineHealth,
  type MachineSummary,
  ROLE_LABELS,
  type SpareHost,
} from '../../shared/common/machines.ts';
import { ReplaceDialog } from '../operations/ReplaceDialog.tsx';
import { cleanHost } from '../state/operations.ts';
import { useTopic } from '../state/use-topic.ts';
import { Button } from '../ui/Button.tsx';
import { Card, Placeholder } from '../ui/Card.tsx';
import { formatCount } from '../ui/format.ts';
import { StatusText } from '../ui/Status.tsx';
import { Table } from '../ui/Table.tsx';
import type { Tone } from '../ui/tone.ts';
import styles from './Machines.module.css';

const TONES: Record<MachineHealth, Tone> = {
  ready: 'good',
  'not-ready': 'bad',
  'no-node': 'bad',
  joining: 'warn',
  deleting: 'warn',
  unknown: 'idle',
};

function roleOf({ role, pool }: MachineSummary | SpareHost): ReactNode {
  return (
    <>
      {ROLE_LABELS[role]}
      {pool && <p className={styles.detail}>{pool}</p>}
    </>
  );
}

export function Machines({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const { name, busy, state, unfinished } = cluster;
  const list = useTopic('machines', { name });
  const [chosen, setChosen] = useState<string>();
  const { machines = [], spares = [], problem } = list ?? {};
  const canChange = !busy && !problem && state !== 'moved' && unfinished !== 'move' && unfinished !== 'delete';
  const replaced = machines.find((machine) => machine.name === chosen);
  const ready = machines.filter(({ health }) => health === 'ready').length;
  return (
    <>
      {replaced && list && (
        <ReplaceDialog cluster={name} machine={replaced} list={list} onClose={() => setChosen(undefined)} />
      )}
      <Card title="Machines" aside={machines.length > 0 && !problem && `${ready} of ${machines.length} ready`}>
        {machines.length === 0 ? (
          <Placeholder>{!list || problem ? 'Asking the cluster…' : 'This cluster has no machines.'}</Placeholder>
        ) : (
          <Table columns={['Machine', 'Health', 'Role', 'Version', 'Volumes', '']}>
            {machines.map((machine) => {
              const { node = machine.name, host, instance, health, version, volumes } = machine;
              return (
                <tr key={machine.name}>
                  <th scope="row" title={machine.name}>
                    {node}
                    <p className={styles.detail}>{host ?? instance}</p>
                  </th>
                  <td>
                    <StatusText tone={TONES[health]} label={HEALTH_LABELS[health]} />
                  </td>
                  <td>{roleOf(machine)}</td>
                  <td>{version}</td>
                  <td title={volumes.map(describeVolume).join('\n')}>{problem ? '' : volumes.length || 'None'}</td>
                  <td className={styles.action}>
                    {canChange && (
                      <Button size="small" aria-label={`Replace ${node}`} onPress={() => setChosen(machine.name)}>
                        Replace
                      </Button>
                    )}
                  </td>
                </tr>
              );
            })}
          </Table>
        )}
      </Card>
      {spares.length > 0 && (
        <Card title="Spare hosts" aside={formatCount(spares.length, 'host')}>
          <Table columns={['Host', 'State', 'Role', '']}>
            {spares.map((spare) => (
              <tr key={spare.address}>
                <th scope="row">{spare.address}</th>
                <td>
                  <StatusText
                    tone={spare.needsCleaning ? 'warn' : 'idle'}
                    label={spare.needsCleaning ? 'Not cleaned' : 'Free'}
                  />
                  {spare.needsCleaning && (
                    <p className={styles.detail}>It did not answer when its machine was removed.</p>
                  )}
                </td>
                <td>{roleOf(spare)}</td>
                <td className={styles.action}>
                  {canChange && spare.needsCleaning && (
                    <Button
                      size="small"
                      aria-label={`Clean ${spare.address}`}
                      onPress={() => void cleanHost(name, spare.address)}
                    >
                      Clean
                    </Button>
                  )}
                </td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
    </>
  );
}
