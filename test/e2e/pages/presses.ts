// Presses as a hurried hand makes them. Unlike Playwright's own, the second does not wait for its target to be ready.
import type { Locator, Page } from '@playwright/test';

type Point = { x: number; y: number };

export async function middleOf(control: Locator): Promise<Point> {
  await control.click({ trial: true });
  const { x, y, width, height } = (await control.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

/** All are sent at once, so a busy machine cannot stretch the time between them. */
async function send(page: Page, method: any, events: object[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await Promise.all(events.map((event) => session.send(method, event)));
  await session.detach();
}

const clickEvents = (point: Point, clickCount: number) =>
  ['mousePressed', 'mouseReleased'].map((type) => ({ type, ...point, button: 'left', clickCount }));

/** Two clicks with the mouse moving between, which the system does not count as a double click. */
export async function clickTwice(control: Locator): Promise<void> {
  const { x, y } = await middleOf(control);
  await send(control.page(), 'Input.dispatchMouseEvent', [
    ...clickEvents({ x, y }, 1),
    ...clickEvents({ x: x + 8, y }, 1),
  ]);
}

/** The second half of a double click, however long the system allows for one, on what has come under the pointer. */
export async function secondClick(control: Locator): Promise<void> {
  await send(control.page(), 'Input.dispatchMouseEvent', clickEvents(await middleOf(control), 2));
}

export async function enterTwice(page: Page): Promise<void> {
  const key = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13 };
  const press = [
    { type: 'keyDown', text: '\r', ...key },
    { type: 'keyUp', ...key },
  ];
  await send(page, 'Input.dispatchKeyEvent', [...press, ...press]);
}
