import type { ReactNode } from 'react';
import { type Answers, ARGUMENT_KEYS, type Pool } from '../../../shared/common/answers.ts';
import { BoxedTable } from '../../forms/BoxedTable.tsx';
import { Part } from '../../forms/Review.tsx';
import { poolDetails } from '../pools/pool-words.ts';
import { pairWords, PROGRAMS } from '../settings/values.ts';

function poolRow(pool: Pool): [string, number, string] {
  const machine = [pool.machineType, pool.diskGiB && `${pool.diskGiB} GiB disk`].filter(Boolean).join(', ');
  return [pool.name, pool.size, [machine, ...poolDetails(pool)].filter(Boolean).join('\n') || 'None'];
}

function settingsOf({ kubernetes = {}, proxy = {}, registries = {}, ...answers }: Answers): [string, string[]][] {
  return [
    ['May reach the API server', answers.apiAllowedRanges ?? []],
    ['Zones of the workers', answers.zones ?? []],
    ['Cost tags', pairWords(answers.tags)],
    ...ARGUMENT_KEYS.map((key): [string, string[]] => [`${PROGRAMS[key]} arguments`, pairWords(kubernetes[key])]),
    ['Feature gates', pairWords(kubernetes.featureGates)],
    ['Proxy for HTTPS', proxy.https ? [proxy.https] : []],
    ['Proxy for HTTP', proxy.http ? [proxy.http] : []],
    ['Reached without the proxy', proxy.noProxy ?? []],
    ['Certificate authorities', answers.authorities ?? []],
    ['Registry mirrors', Object.entries(registries).map(([host, { mirror }]) => `${host} from ${mirror}`)],
    ['Patches', answers.patches?.map(({ kind, name }) => (name ? `${kind} ${name}` : `Every ${kind}`)) ?? []],
  ];
}

/** The pools and the production settings, where the answers have any. */
export function SettingsView({ answers }: { answers: Answers }): ReactNode {
  const settings = settingsOf(answers).filter(([, values]) => values.length > 0);
  return (
    <>
      {answers.pools && (
        <Part title="Pools">
          <BoxedTable columns={['Pool', 'Workers', 'Its own settings']} rows={answers.pools.map(poolRow)} />
        </Part>
      )}
      {settings.length > 0 && (
        <Part title="Production settings">
          <BoxedTable
            columns={['Setting', 'Value']}
            rows={settings.map(([name, values]) => [name, values.join('\n')])}
          />
        </Part>
      )}
    </>
  );
}
