import type { ReactNode } from 'react';
import type { Answers } from '../../../shared/common/answers.ts';
import { placedHosts, wantedHosts } from '../../../shared/common/hosts.ts';
import { BoxedTable } from '../../forms/BoxedTable.tsx';
import { Part } from '../../forms/Review.tsx';
import { Help } from '../../forms/Section.tsx';

export function HostsView({ answers }: { answers: Answers }): ReactNode {
  const wanted = new Set(wantedHosts(answers).map(({ address }) => address));
  return (
    <Part title="Hosts">
      <BoxedTable
        columns={['Address', 'Role', 'Use']}
        rows={placedHosts(answers).map(({ address, role, pool }) => [
          address,
          role === 'control-plane' ? 'Control plane' : `Worker${answers.pools ? ` in ${pool}` : ''}`,
          wanted.has(address) ? 'Becomes a node' : 'A spare, left as it is',
        ])}
      />
      <Help>Slipway records what it changes on each host, and deleting the cluster takes that away.</Help>
    </Part>
  );
}
