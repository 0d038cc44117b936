import type { ReactNode } from 'react';
import { goHome } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Hero } from '../ui/Hero.tsx';

/** `leftBehind` is for a cluster that was only forgotten, and says what is left of it. */
export function Gone({ name, leftBehind }: { name: string; leftBehind?: string }): ReactNode {
  return (
    <Hero
      title={`${name} is ${leftBehind ? 'forgotten' : 'deleted'}`}
      text={leftBehind ?? 'The cluster and its files are gone, and its name is free to use again.'}
      actions={
        <Button variant="primary" onPress={goHome}>
          Back to clusters
        </Button>
      }
    />
  );
}
