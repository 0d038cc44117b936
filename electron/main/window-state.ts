// Where the window was, and where it may open again.
import * as z from 'zod/mini';
import { StoredFormat } from '../../shared/node/storage/stored.ts';

const Bounds = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() });
export type Bounds = z.infer<typeof Bounds>;

const WindowState = z.object({ bounds: Bounds, isMaximized: z.boolean() });
export type WindowState = z.infer<typeof WindowState>;

export const windowStates = new StoredFormat(1, WindowState);

export const MINIMUM_SIZE = { width: 880, height: 600 };

function overlap(a: Bounds, b: Bounds): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

/** Onto the screen that holds most of it, or the first: the screen that it was on may have gone or shrunk. */
export function fitToScreens(bounds: Bounds, screens: readonly Bounds[]): Bounds {
  const [area = bounds] = screens.toSorted((a, b) => overlap(b, bounds) - overlap(a, bounds));
  const width = Math.max(MINIMUM_SIZE.width, Math.min(bounds.width, area.width));
  const height = Math.max(MINIMUM_SIZE.height, Math.min(bounds.height, area.height));
  return {
    x: Math.max(area.x, Math.min(bounds.x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(bounds.y, area.y + area.height - height)),
    width,
    height,
  };
}
