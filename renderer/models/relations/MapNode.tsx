import { Link2, Package } from 'lucide-react';
import type { ReactNode } from 'react';
import { ToggleButton } from 'react-aria-components/ToggleButton';
import { VisuallyHidden } from 'react-aria-components/VisuallyHidden';
import type { ApplicationView } from '../../../shared/common/models/views.ts';
import { formatCount } from '../../ui/format.ts';
import { StatusText } from '../../ui/Status.tsx';
import { Tile } from '../../ui/Tile.tsx';
import { applicationStanding } from '../appearance.ts';
import styles from './ModelMap.module.css';

interface Props {
  application: ApplicationView;
  isPicked: boolean;
  /** Whether it can be related to the one that is picked. Absent while none is. */
  fits: boolean | undefined;
  onPick: () => void;
}

export function MapNode({ application, isPicked, fits, onPick }: Props): ReactNode {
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
