import { CircleCheck, CircleDashed, CircleX, Info, Loader, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Status.module.css';
import type { Appearance, Tone } from './tone.ts';

const ICONS: Record<Tone, LucideIcon> = {
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleX,
  busy: Loader,
  info: Info,
  idle: CircleDashed,
};

/** Each tone has its own shape, so colour is never the only sign. Without a label it is decoration. */
export function StatusIcon({ tone, label }: { tone: Tone; label?: string }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <span
      className={styles.icon}
      data-tone={tone}
      {...(label ? { role: 'img', 'aria-label': label } : { 'aria-hidden': true })}
    >
      <Icon aria-hidden />
    </span>
  );
}

export function Badge({ tone, label }: Appearance): ReactNode {
  return (
    <span className={styles.badge} data-tone={tone}>
      {tone === 'busy' ? <StatusIcon tone="busy" /> : <Dot tone={tone} />}
      {label}
    </span>
  );
}

/** A quieter badge, for the rows of a list. */
export function StatusText({ tone, label }: Appearance): ReactNode {
  return (
    <span className={styles.text}>
      <Dot tone={tone} />
      {label}
    </span>
  );
}

export function Dot({ tone }: { tone: Tone }): ReactNode {
  return <span className={styles.dot} data-tone={tone} />;
}
