import type { ReactNode } from 'react';
import { Notice } from '../../ui/Notice.tsx';

export function KubeconfigProblems({ problems }: { problems: string[] }): ReactNode {
  return problems.map((problem) => (
    <Notice key={problem} tone="warn" title="A kubeconfig cannot be read, so its contexts are left out">
      <p>{problem}</p>
    </Notice>
  ));
}
