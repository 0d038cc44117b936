import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Choice, Choices } from '../ui/Choices.tsx';
import { Tile } from '../ui/Tile.tsx';
import styles from './forms.module.css';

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
                  <strong>{title}</strong> {note && <span className={styles.type}>{note}</span>}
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
