import { Link2, Package, Repeat } from 'lucide-react';
import { type ReactNode, useId, useMemo, useState } from 'react';
import { ToggleButton } from 'react-aria-components/ToggleButton';
import { VisuallyHidden } from 'react-aria-components/VisuallyHidden';
import { isPeer, relationsOf, type RelationView } from '../../../shared/common/models/relations.ts';
import type { ApplicationView } from '../../../shared/common/models/views.ts';
import { Card } from '../../ui/Card.tsx';
import { formatCount } from '../../ui/format.ts';
import { StatusText } from '../../ui/Status.tsx';
import { Tile } from '../../ui/Tile.tsx';
import { applicationStanding } from '../appearance.ts';
import { arrange, LABEL, NODE, type Joined, type MapLayout } from './layout.ts';
import styles from './ModelMap.module.css';
import { waysBetween } from './ways.ts';
import { relationName } from './wording.ts';

interface Props {
  applications: ApplicationView[];
  relations: RelationView[];
  /** The relation whose data is on show. */
  shown: number | undefined;
  onShow: (relation: number) => void;
  onRelate: (one: string, other: string) => void;
}

/** Worked out again only when the shape changes, so that nothing moves as statuses come in. */
function useLayout({ applications, relations }: Props): MapLayout {
  const shape = JSON.stringify([applications.map(({ name }) => name), relations.map(({ id, ends }) => ({ id, ends }))]);
  return useMemo(() => arrange(...(JSON.parse(shape) as [string[], Joined[]])), [shape]);
}

function hintFor({ applications }: Props, picked: string | undefined, fitting: number): string {
  if (applications.length < 2) return 'Deploy another application to relate this one to.';
  if (picked === undefined) return 'Pick two applications to relate them.';
  if (fitting === 0) return `Nothing more here fits ${picked}. Pick another to see why, or press Esc.`;
  return `Now pick the one to relate ${picked} to, or press Esc.`;
}

export function ModelMap(props: Props): ReactNode {
  const { applications, relations, shown, onShow, onRelate } = props;
  const map = useLayout(props);
  const [pickedName, setPickedName] = useState<string>();
  const picked = applications.find(({ name }) => name === pickedName);
  const fitting = applications.filter((other) => picked && waysBetween(picked, other, relations).open.length > 0);

  function pick(name: string): void {
    setPickedName(picked ? undefined : name);
    if (picked && picked.name !== name) onRelate(picked.name, name);
  }

  return (
    <Card title="Map" aside={<span role="status">{hintFor(props, picked?.name, fitting.length)}</span>}>
      <div className={styles.canvas} onKeyDownCapture={({ key }) => key === 'Escape' && setPickedName(undefined)}>
        <div className={styles.map} style={{ width: map.width, height: map.height }}>
          <Lines map={map} relations={relations} shown={shown} />
          {map.nodes.map(({ name, x, y }) => {
            const application = applications.find((one) => one.name === name);
            const peers = relationsOf(relations, name).filter(isPeer);
            return (
              <div key={name} className={styles.placed} style={{ left: x, top: y, ...NODE }}>
                {application && (
                  <MapNode
                    application={application}
                    isPicked={application === picked}
                    fits={picked && application !== picked ? fitting.includes(application) : undefined}
                    onPick={() => pick(name)}
                  />
                )}
                {peers[0] && (
                  <ToggleButton
                    className={styles.peers}
                    aria-label={`Peers of ${name}`}
                    isSelected={peers.some(({ id }) => id === shown)}
                    onChange={() => peers[0] && onShow(peers[0].id)}
                  >
                    <Repeat aria-hidden /> peers
                  </ToggleButton>
                )}
              </div>
            );
          })}
          {map.links.map(({ relations: ids, middle }) => (
            <div key={ids[0]} className={styles.labels} style={{ left: middle.x, top: middle.y, width: LABEL.width }}>
              {relations
                .filter(({ id }) => ids.includes(id))
                .map((relation) => (
                  <ToggleButton
                    key={relation.id}
                    className={styles.label}
                    data-dying={relation.dying || undefined}
                    aria-label={`${relation.interface}: ${relationName(relation)}`}
                    isSelected={relation.id === shown}
                    onChange={() => onShow(relation.id)}
                  >
                    <span title={relationName(relation)}>{relation.interface}</span>
                  </ToggleButton>
                ))}
            </div>
          ))}
        </div>
      </div>
    </Card>
  );
}

function Lines({ map, relations, shown }: Pick<Props, 'relations' | 'shown'> & { map: MapLayout }): ReactNode {
  const arrow = useId();
  const isDying = (id: number): boolean => relations.some((one) => one.id === id && one.dying);
  return (
    <svg className={styles.lines} width={map.width} height={map.height} aria-hidden>
      <marker
        id={arrow}
        viewBox="0 0 8 8"
        refX="8"
        refY="4"
        markerWidth="6"
        markerHeight="6"
        orient="auto-start-reverse"
      >
        <path d="M0 0L8 4L0 8z" fill="context-stroke" />
      </marker>
      {map.links.map(({ relations: ids, path, isMutual }) => (
        <path
          key={ids[0]}
          d={path}
          markerStart={isMutual ? `url(#${arrow})` : undefined}
          markerEnd={`url(#${arrow})`}
          data-selected={ids.some((id) => id === shown) || undefined}
          data-dying={ids.every(isDying) || undefined}
        />
      ))}
    </svg>
  );
}

interface MapNodeProps {
  application: ApplicationView;
  isPicked: boolean;
  /** Whether this application can be related to the picked one. Absent while none is picked. */
  fits: boolean | undefined;
  onPick: () => void;
}

function MapNode({ application, isPicked, fits, onPick }: MapNodeProps): ReactNode {
  const { name, wanted } = application;
  const standing = applicationStanding(application);
  const units = wanted?.scale ? formatCount(wanted.scale, 'unit') : undefined;
  return (
    <ToggleButton className={styles.node} data-fits={fits} isSelected={isPicked} onChange={onPick}>
      <Tile icon={fits ? Link2 : Package} />
      <span className={styles.about} title={[name, standing.message].filter(Boolean).join(': ')}>
        <strong>{name}</strong>
        <span>
          <StatusText {...standing} /> {units && `· ${units}`}
        </span>
      </span>
      {fits !== undefined && <VisuallyHidden elementType="span">{fits ? 'can' : 'cannot'} be related</VisuallyHidden>}
    </ToggleButton>
  );
}
