import type { ReactNode } from 'react';
import styles from './Welcome.module.css';

const PILES = [40, 84, 128, 172, 216, 260, 304];
const SLOPE = Math.tan((9 * Math.PI) / 180);
const CONTAINERS = [
  { x: 74, y: -68, bright: false },
  { x: 114, y: -68, bright: true },
  { x: 154, y: -68, bright: false },
  { x: 74, y: -90, bright: true },
  { x: 114, y: -90, bright: false },
];

/** A container ship on its slipway. */
export function Launch(): ReactNode {
  return (
    <svg className={styles.launch} viewBox="0 0 520 210" aria-hidden>
      <circle className={styles.sun} cx="392" cy="104" r="46" />
      <g className={styles.piles}>
        {PILES.map((x) => (
          <path key={x} d={`M${x} ${124 + (x - 20) * SLOPE}V190`} />
        ))}
        <path d="M20 190H330" />
      </g>
      <g transform="translate(20 124) rotate(9)">
        <path className={styles.ramp} d="M0 0H400" />
        <g transform="translate(44 0)">
          <g className={styles.ship}>
            <path className={styles.hull} d="M14 -46H206l6-8h46L222 -6H34Q18 -14 14 -46Z" />
            <path className={styles.hull} d="M30 -48v-38h-4v-14h14v-12h10v12h18v14h-4v38Z" />
            <path className={styles.trim} d="M34 -93h28M40 -76h14M40 -66h14M32 -20H224" />
            {CONTAINERS.map(({ x, y, bright }) => (
              <g key={`${x} ${y}`} transform={`translate(${x} ${y})`}>
                <rect className={bright ? styles.bright : styles.plain} width="38" height="20" rx="2" />
                <path className={styles.ribs} d="M10 5v10M19 5v10M28 5v10" />
              </g>
            ))}
          </g>
        </g>
      </g>
      <path className={styles.water} d="M320 170q10-7 20 0t20 0 20 0 20 0 20 0 20 0 20 0 20 0 20 0v30H320Z" />
      <path
        className={styles.waves}
        d="M320 170q10-7 20 0t20 0 20 0 20 0 20 0 20 0 20 0 20 0 20 0M350 190q10-7 20 0t20 0 20 0M430 190q10-7 20 0t20 0"
      />
    </svg>
  );
}
