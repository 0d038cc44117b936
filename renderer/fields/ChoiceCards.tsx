import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Tile } from '../ui/Tile.tsx';
import styles from './ChoiceCards.module.css';
import { Choice, Choices } from './Choices.tsx';

interface Props {
  label: string;
  hideLabel?: boolean;
  cards: { value: string; icon: LucideIcon; title: string; note?: string; detail: ReactNode }[];
  value: string;
  onChange: (value: string) => void;
}

export function ChoiceCards({ cards, ...props }: Props): ReactNode {
  return (
    <div className={styles.choices}>
      <Choices {...props}>
        {cards.map(({ value, icon, title, note, detail }) => (
          <Choice key={value} value={value}>
            <div className={styles.choice}>
              <Tile icon={icon} />
              <div>
                <p>
                  <strong>{title}</strong> {note && <span className={styles.note}>{note}</span>}
                </p>
                <p>{detail}</p>
              </div>
            </div>
          </Choice>
        ))}
      </Choices>
    </div>
  );
}
