import type { ReactNode } from 'react';
import { type DeletionReport, reportWording } from '../../shared/common/cluster-contents.ts';
import { goHome } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Hero } from '../ui/Hero.tsx';
import { LeftoverTable } from './DeleteContents.tsx';
import styles from './Gone.module.css';

interface Props {
  name: string;
  /** For a cluster that was only forgotten: what is left of it. */
  leftBehind?: string;
  report?: Partial<DeletionReport>;
}

function describeReport(report: Partial<DeletionReport>): string {
  const { left = [], unchecked, hostFolder } = report;
  if (unchecked) return `${unchecked} ${reportWording(report).unchecked}`;
  if (left.length > 0 && hostFolder) return `${reportWording(report).left}.`;
  if (left.length > 0)
    return 'What is listed below is left in its cloud, and may cost money until you remove it there.';
  return 'The cluster and its files are gone, and its name is free to use again.';
}

export function Gone({ name, leftBehind, report = {} }: Props): ReactNode {
  const { left = [] } = report;
  return (
    <Hero
      title={`${name} is ${leftBehind ? 'forgotten' : 'deleted'}`}
      text={leftBehind ?? describeReport(report)}
      actions={
        <Button variant="primary" onPress={goHome}>
          Back to clusters
        </Button>
      }
    >
      {left.length > 0 && (
        <div className={styles.left}>
          <LeftoverTable leftovers={left} isOnHosts={Boolean(report.hostFolder)} />
        </div>
      )}
    </Hero>
  );
}
