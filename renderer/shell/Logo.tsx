import type { ReactNode } from 'react';

/** The app icon's ship and slipway, without its tile. */
export function Logo(): ReactNode {
  return (
    <svg width="30" height="30" viewBox="72 72 368 368" aria-hidden>
      <g transform="translate(0 -18) rotate(11 256 256)">
        <path d="M104 232h222l12-16h92l-66 100H152c-28 0-44-40-48-84z" fill="currentColor" />
        <rect x="136" y="148" width="76" height="68" rx="8" fill="var(--buoy)" />
        <rect x="226" y="148" width="76" height="68" rx="8" fill="var(--buoy)" />
      </g>
      <path d="M96 298l320 62v32H96z" fill="#7cc0ee" stroke="#7cc0ee" strokeWidth="12" strokeLinejoin="round" />
    </svg>
  );
}
