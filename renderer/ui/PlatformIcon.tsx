import { Boxes, Laptop } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './PlatformIcon.module.css';

export function PlatformIcon({ platform }: { platform: string | undefined }): ReactNode {
  return <span className={styles.tile}>{platform === 'local' ? <Laptop aria-hidden /> : <Boxes aria-hidden />}</span>;
}
