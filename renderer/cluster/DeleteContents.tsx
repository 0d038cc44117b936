import type { ReactNode } from 'react';
import {
  type ClusterVolume,
  type DeletePreview,
  describeUnchecked,
  type Leftover,
  RESOURCE_NOUNS,
  VOLUME_CHOICES,
  type VolumeChoice,
} from '../../shared/common/cluster-contents.ts';
import { Choices, TextChoice } from '../fields/Choices.tsx';
import { BoxedTable } from '../forms/BoxedTable.tsx';
import { Notice } from '../ui/Notice.tsx';
import styles from './DeleteContents.module.css';

interface Props {
  preview: DeletePreview;
  /** A local cluster's volumes always go with it. */
  isAsked: boolean;
  choice: VolumeChoice | undefined;
  onChoose: (choice: VolumeChoice | undefined) => void;
}

function noted(id: string | undefined, note: string | undefined): ReactNode {
  return (
    <>
      {id}
      {note && <p className={styles.note}>{note}</p>}
    </>
  );
}

function volumeRow({ name, claim, size, id, goesWith, isStatic }: ClusterVolume): [string, ...ReactNode[]] {
  const unowned = isStatic ? 'Not made by the cluster, so never destroyed' : undefined;
  return [
    claim ?? name,
    <span key="size" className={styles.size}>
      {size}
    </span>,
    noted(id ?? name, goesWith ? `Goes with ${goesWith}` : unowned),
  ];
}

export function LeftoverTable({ leftovers, isOnHosts }: { leftovers: Leftover[]; isOnHosts: boolean }): ReactNode {
  return (
    <BoxedTable
      columns={isOnHosts ? ['Stays on the hosts', 'Folder'] : ['Stays in the cloud', 'ID or address']}
      rows={leftovers.map(({ name, kind, id, why }) => [name, noted(id, `${RESOURCE_NOUNS[kind]}: ${why}`)])}
    />
  );
}

/** What a delete takes besides the machines, and the choice about its volumes. */
export function DeleteContents({ preview, isAsked, choice, onChoose }: Props): ReactNode {
  const { loadBalancers, volumes, staying, unchecked, canKeep, hostFolder } = preview;
  if (!unchecked && loadBalancers.length + volumes.length + staying.length === 0) return null;
  const destroy = canKeep ? 'Their data is lost for good.' : 'Not all can be kept, so copy what you need first.';
  return (
    <div className={styles.lists}>
      {unchecked && (
        <Notice tone="warn" title={`Its ${hostFolder ? '' : 'load balancers and '}volumes are unknown`}>
          <p>
            {unchecked} {describeUnchecked(preview)}
          </p>
        </Notice>
      )}
      {loadBalancers.length > 0 && (
        <BoxedTable
          columns={['Load balancer to remove', 'ID or address']}
          rows={loadBalancers.map(({ name, id }) => [name, id ?? 'None yet'])}
        />
      )}
      {volumes.length > 0 && (
        <BoxedTable columns={['Volume', 'Size', hostFolder ? 'Folder' : 'Disk']} rows={volumes.map(volumeRow)} />
      )}
      {staying.length > 0 && <LeftoverTable leftovers={staying} isOnHosts={Boolean(hostFolder)} />}
      {isAsked && (
        <Choices
          label="What becomes of the volumes?"
          value={choice ?? ''}
          onChange={(value) => onChoose(VOLUME_CHOICES.find((one) => one === value))}
        >
          {canKeep && (
            <TextChoice
              value="keep"
              title="Keep them"
              detail={
                hostFolder ? 'Their folders stay on the hosts.' : 'Their disks stay in the cloud, and cost money.'
              }
            />
          )}
          <TextChoice value="destroy" title="Destroy them" detail={destroy} />
        </Choices>
      )}
    </div>
  );
}
