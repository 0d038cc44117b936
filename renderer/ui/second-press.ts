// A press can put another button under the pointer or the focus, as Continue does with Create. So throughout the
// window a double click is one click, and a held or doubled Enter is one Enter.
import { useLayoutEffect } from 'react';
import styles from './second-press.module.css';

/** The time for a double click that Chromium and most desktops start with. */
const DOUBLE_PRESS_MS = 500;
/** A button marked `data-repeats` is made to be pressed again and again. */
const CONTROLS = 'button:not([data-repeats]), label, [role="menuitem"], [role="option"]';

/** Lies over the spot that was last clicked. It also takes the clicks that are too far apart to count as double. */
const shield = document.createElement('div');
let spot: { x: number; y: number } | undefined;
let lowering: number | undefined;

const isIn = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function raiseShield(): void {
  if (!spot) return;
  shield.style.translate = `${spot.x}px ${spot.y}px`;
  shield.hidden = false;
  clearTimeout(lowering);
  lowering = setTimeout(() => (shield.hidden = true), DOUBLE_PRESS_MS);
}

/** For a form that may appear or vanish long after the click that asked for it, just as the user clicks again. */
export function useShield(): void {
  useLayoutEffect(() => {
    raiseShield();
    return raiseShield;
  }, []);
}

function guardClicks(): void {
  shield.className = styles.shield ?? '';
  shield.hidden = true;
  // Otherwise React Aria makes it inert behind a dialog, and takes a click on it for one outside the dialog.
  shield.dataset.reactAriaTopLayer = 'true';
  shield.addEventListener('mousedown', swallow);
  document.body.append(shield);

  const onPointerDown = (event: PointerEvent): void => {
    spot = event.target === shield || isIn(event, CONTROLS) ? { x: event.clientX, y: event.clientY } : undefined;
  };
  // `detail` is the system's own click count, for a user whose double click lasts longer than the shield.
  const onClick = (event: MouseEvent): void => {
    if (event.detail > 1 && isIn(event, CONTROLS)) swallow(event);
  };
  document.addEventListener('pointerdown', onPointerDown, true);
  // Not on click, which never comes for an option: its list has closed by then.
  document.addEventListener('mouseup', raiseShield, true);
  document.addEventListener('click', onClick, true);
}

function guardKeys(): void {
  let pressedAt = -Infinity;
  const forget = (): void => void (pressedAt = -Infinity);
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, shiftKey, isComposing, repeat, timeStamp } = event;
    const addsText = isComposing || (shiftKey && isIn(event, 'textarea'));
    const presses = key === 'Enter' ? !addsText : key === ' ' && isIn(event, 'button');
    if (!presses) return forget();
    if (repeat || timeStamp - pressedAt < DOUBLE_PRESS_MS) swallow(event);
    pressedAt = timeStamp;
  };
  document.addEventListener('keydown', onKeyDown, true);
  document.addEventListener('input', forget, true);
  document.addEventListener('pointerdown', forget, true);
}

/** For the life of the page. */
export function ignoreSecondPresses(): void {
  guardClicks();
  guardKeys();
}
