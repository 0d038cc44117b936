import type { ReactNode } from 'react';
import type { Listing } from '../../../shared/common/models/removal.ts';
import { Bullets } from '../../forms/Bullets.tsx';
import { Notice } from '../../ui/Notice.tsx';

/** What a change takes, and what it leaves. */
export function Losses({ listings }: { listings: Listing[] }): ReactNode {
  return listings
    .filter(({ items }) => items.length > 0)
    .map(({ heading, items, areLost }) => (
      <Notice key={heading} tone={areLost ? 'warn' : 'info'} title={heading}>
        <Bullets items={items} />
      </Notice>
    ));
}
