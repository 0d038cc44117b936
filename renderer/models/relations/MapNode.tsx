import { Link2, Package } from 'lucide-react';
import type { ReactNode } from 'react';
import { ToggleButton } from 'react-aria-components';
import type { ApplicationView } from '../../../shared/models/views.ts';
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
  const units = wanted && formatCount(wanted.scale, 'unit');
  const fit = fits === undefined ? undefined : fits ? 'can be related' : 'cannot be related';
  return (
    <ToggleButton
      className={styles.node}
      data-fits={fits}
      aria-label={[name, standing.label, units, fit].filter(Boolean).join(', ')}
      isSelected={isPicked}
      onChange={onPick}
    >
      <Tile icon={fits ? Link2 : Package} />
      <span className={styles.about} title={[name, standing.message].filter(Boolean).join(': ')}>
        <strong>{name}</strong>
        <span>
          <StatusText {...standing} /> {units && `· ${units}`}
        </span>
      </span>
    </ToggleButton>
  );
}
