import type { ReactNode } from 'react';
import { goHome } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Hero } from '../ui/Hero.tsx';

export function Gone({ name }: { name: string }): ReactNode {
  return (
    <Hero
      title={`${name} is deleted`}
      text="The cluster and its files are gone, and its name is free to use again."
      actions={
        <Button variant="primary" onPress={goHome}>
          Back to clusters
        </Button>
      }
    />
  );
}
