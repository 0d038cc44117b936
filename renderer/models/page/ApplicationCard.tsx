import { CircleArrowUp, Globe, Link2, Package, Play, RefreshCw, Scaling, SlidersHorizontal, Trash } from 'lucide-react';
import { useTransition, type ReactNode } from 'react';
import type { ForwardView } from '../../../shared/common/models/forward.ts';
import { isPeer, relationsOf, type RelationView, remoteOf } from '../../../shared/common/models/relations.ts';
import type { ApplicationView, ModelRef } from '../../../shared/common/models/views.ts';
import { attempt } from '../../state/bridge.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';
import { MoreMenu } from '../../ui/MoreMenu.tsx';
import { About } from '../../ui/Rows.tsx';
import { Tile } from '../../ui/Tile.tsx';
import { applicationStanding } from '../appearance.ts';
import type { Question } from '../dialogs/ModelDialog.tsx';
import { openDeploy, openModel, openUpgrade } from '../navigation.ts';
import { ForwardBar } from './ForwardBar.tsx';
import styles from './page.module.css';
import { UnitTable } from './UnitTable.tsx';
import { VolumeTable } from './VolumeTable.tsx';

interface Props {
  modelRef: ModelRef;
  application: ApplicationView;
  /** All of the model's relations. */
  relations: RelationView[];
  forward: ForwardView | undefined;
  ask: (question: Question) => void;
}

export function ApplicationCard(props: Props): ReactNode {
  const { modelRef, application, relations, forward, ask } = props;
  const { name, status, units, volumes = [] } = application;
  const standing = applicationStanding(application);
  const isRepeated = standing.tone === 'good' && units.some((unit) => unit.workload.message === standing.message);
  return (
    <section className={styles.application} aria-label={name}>
      <div className={styles.heading}>
        <Tile icon={Package} />
        <About
          name={name}
          appearance={standing}
          facts={factsOf(application, relations).join(' · ')}
          explanation={isRepeated ? undefined : standing.message}
        />
        <div className={styles.actions}>
          <Actions {...props} />
        </div>
      </div>
      {forward && <ForwardBar modelRef={modelRef} forward={forward} />}
      {units.length > 0 && (
        <div className={styles.units}>
          <UnitTable
            units={units}
            leaders={status?.leader ? [status.leader] : []}
            onResolve={(unit) => ask({ about: 'resolve', name, unit })}
          />
        </div>
      )}
      {volumes.length > 0 && (
        <div className={styles.units}>
          <VolumeTable volumes={volumes} ask={ask} />
        </div>
      )}
    </section>
  );
}

function factsOf({ name, madeBy, wanted, status, operator }: ApplicationView, relations: RelationView[]): string[] {
  const origin = wanted?.origin;
  const related = relationsOf(relations, name)
    .filter((relation) => !isPeer(relation))
    .map((relation) => remoteOf(relation, name));
  return [
    madeBy === 'juju' && 'Made by Juju, so it can only be retagged',
    wanted && `Charm ${wanted.charm.name}`,
    origin && 'charmhub' in origin && `${origin.channel}, revision ${origin.revision}`,
    status?.workloadVersion && `Version ${status.workloadVersion}`,
    wanted && formatCount(wanted.scale, 'unit'),
    operator.version && `${wanted?.charm.layout === 'sidecar' ? 'Agent' : 'Operator'} ${operator.version}`,
    wanted?.trust && 'Trusted',
    related.length > 0 && `Related to ${[...new Set(related)].join(', ')}`,
  ].flatMap((fact) => fact || []);
}

function OpenButton({ modelRef: ref, application: { name, service, units }, forward }: Props): ReactNode {
  const [isPending, startOpening] = useTransition();
  const ports = [...(service?.ports ?? []), ...units.flatMap((unit) => unit.ports)];
  if (!forward && !ports.some((port) => port.endsWith('/tcp'))) return null;
  const open = (): Promise<void> => attempt(forward ? 'forward.browse' : 'forward.open', { ref, application: name });
  return (
    <Button
      variant="quiet"
      icon={Globe}
      aria-label={`Open ${name}`}
      isPending={isPending}
      onPress={() => startOpening(open)}
    >
      Open
    </Button>
  );
}

function Actions(props: Props): ReactNode {
  const { modelRef, application, ask } = props;
  const { name, madeBy, wanted, units } = application;
  const upgrade = (): void => openUpgrade(modelRef, name);
  const remove = (): void => ask({ about: 'remove', name });
  if (madeBy === 'juju')
    return (
      <Button variant="quiet" icon={CircleArrowUp} aria-label={`Retag ${name}`} onPress={upgrade}>
        Retag
      </Button>
    );
  if (!wanted || wanted.dying)
    return (
      <Button variant="quiet" icon={Trash} aria-label={`Remove ${name}`} onPress={remove}>
        Remove
      </Button>
    );
  return (
    <>
      <OpenButton {...props} />
      <Button variant="quiet" icon={SlidersHorizontal} onPress={() => ask({ about: 'configure', name })}>
        Configure
      </Button>
      <Button variant="quiet" icon={Scaling} onPress={() => ask({ about: 'scale', name })}>
        Scale
      </Button>
      {Object.keys(wanted.charm.actions).length > 0 && (
        <Button
          variant="quiet"
          icon={Play}
          isDisabled={units.length === 0}
          onPress={() => ask({ about: 'action', name })}
        >
          Run action
        </Button>
      )}
      <MoreMenu
        label={`More for ${name}`}
        items={[
          { label: 'Relate', icon: Link2, run: () => openModel(modelRef, 'relations') },
          { label: 'Refresh charm', icon: RefreshCw, run: () => openDeploy(modelRef, name) },
          { label: 'Upgrade operator', icon: CircleArrowUp, run: upgrade },
          { label: 'Remove', icon: Trash, isDanger: true, run: remove },
        ]}
      />
    </>
  );
}
