import { CircleArrowUp, Package, Play, RefreshCw, Scaling, SlidersHorizontal, Trash } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApplicationView, ModelRef } from '../../../shared/models/views.ts';
import row from '../../home/HomeScreen.module.css';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';
import { MoreMenu } from '../../ui/MoreMenu.tsx';
import { Badge } from '../../ui/Status.tsx';
import { Tile } from '../../ui/Tile.tsx';
import { applicationStanding } from '../appearance.ts';
import type { Question } from '../dialogs/ModelDialog.tsx';
import { openDeploy, openUpgrade } from '../navigation.ts';
import styles from './page.module.css';
import { UnitTable } from './UnitTable.tsx';

interface Props {
  modelRef: ModelRef;
  application: ApplicationView;
  ask: (question: Question) => void;
}

export function ApplicationCard(props: Props): ReactNode {
  const { application, ask } = props;
  const { name, status, units } = application;
  const standing = applicationStanding(application);
  return (
    <section className={styles.application} aria-label={name}>
      <div className={row.row}>
        <Tile icon={Package} />
        <div className={row.about}>
          <div className={row.name}>
            <h2>{name}</h2>
            <Badge {...standing} />
          </div>
          <p className={row.facts}>{factsOf(application).join(' · ')}</p>
          {standing.message && (
            <p className={row.explanation} data-tone={standing.tone}>
              {standing.message}
            </p>
          )}
        </div>
        <div className={styles.actions}>
          <Actions {...props} />
        </div>
      </div>
      {units.length > 0 && (
        <div className={styles.units}>
          <UnitTable
            units={units}
            leader={status?.leader}
            onResolve={(unit) => ask({ about: 'resolve', name, unit })}
          />
        </div>
      )}
    </section>
  );
}

function factsOf({ madeBy, wanted, status, operator }: ApplicationView): string[] {
  return [
    madeBy === 'juju' && 'Made by Juju, so it can only be retagged',
    wanted && `Charm ${wanted.charm.name}`,
    status?.workloadVersion && `Version ${status.workloadVersion}`,
    wanted && formatCount(wanted.scale, 'unit'),
    operator.version && `Operator ${operator.version}`,
    wanted?.trust && 'Trusted',
  ].flatMap((fact) => fact || []);
}

function Actions({ modelRef, application: { name, madeBy, wanted, units }, ask }: Props): ReactNode {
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
          { label: 'Refresh charm', icon: RefreshCw, run: () => openDeploy(modelRef, name) },
          { label: 'Upgrade operator', icon: CircleArrowUp, run: upgrade },
          { label: 'Remove', icon: Trash, isDanger: true, run: remove },
        ]}
      />
    </>
  );
}
