import type { ReactNode } from 'react';
import type { NodeSummary, PodSummary } from '../../shared/common/clusters.ts';
import { useTopic } from '../state/use-topic.ts';
import { Card, Placeholder } from '../ui/Card.tsx';
import { formatMoment } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { StatusText } from '../ui/Status.tsx';
import { Table } from '../ui/Table.tsx';
import { podTone } from './cluster-state.ts';

export function LiveWorkloads({ name }: { name: string }): ReactNode {
  const workloads = useTopic('workloads', { name });
  const { nodes = [], pods = [], problem } = workloads ?? {};
  const unknown = !workloads || problem ? 'Asking the cluster…' : undefined;
  return (
    <>
      {problem && (
        <Notice tone="warn" title="The cluster is not answering, so these lists may be out of date">
          <p>{problem}</p>
        </Notice>
      )}
      <Card title="Nodes" aside={nodes.length > 0 && !problem && `${nodes.filter(({ ready }) => ready).length} ready`}>
        {nodes.length > 0 ? (
          <Nodes nodes={nodes} isKnown={!problem} />
        ) : (
          <Placeholder>{unknown ?? 'This cluster has no nodes, so it stores objects but runs no pods.'}</Placeholder>
        )}
      </Card>
      <Card title="Pods" aside={pods.length > 0 && `${pods.length} in all namespaces`}>
        {pods.length > 0 ? (
          <Pods pods={pods} />
        ) : (
          <Placeholder>{unknown ?? 'No pods yet. They appear here as soon as they are created.'}</Placeholder>
        )}
      </Card>
    </>
  );
}

function Nodes({ nodes, isKnown }: { nodes: NodeSummary[]; isKnown: boolean }): ReactNode {
  return (
    <Table columns={['Name', 'Status', 'Version', 'Address', 'Created']}>
      {nodes.map(({ name, ready, version, address, createdAt }) => (
        <tr key={name}>
          <th scope="row">{name}</th>
          <td>
            {isKnown ? (
              <StatusText tone={ready ? 'good' : 'warn'} label={ready ? 'Ready' : 'Not ready'} />
            ) : (
              <StatusText tone="idle" label="Unknown" />
            )}
          </td>
          <td>{version}</td>
          <td>{address}</td>
          <td>{formatMoment(createdAt)}</td>
        </tr>
      ))}
    </Table>
  );
}

function Pods({ pods }: { pods: PodSummary[] }): ReactNode {
  return (
    <Table columns={['Name', 'Status', 'Namespace', 'Ready', 'Restarts', 'Created']}>
      {pods.map((pod) => (
        <tr key={`${pod.namespace}/${pod.name}`}>
          <th scope="row">{pod.name}</th>
          <td>
            <StatusText tone={podTone(pod)} label={pod.status} />
          </td>
          <td>{pod.namespace}</td>
          <td>
            {pod.readyContainers}/{pod.containers}
          </td>
          <td>{pod.restarts}</td>
          <td>{formatMoment(pod.createdAt)}</td>
        </tr>
      ))}
    </Table>
  );
}
