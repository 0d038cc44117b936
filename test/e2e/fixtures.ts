import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base, expect } from '@playwright/test';
import { provideScreen } from '../support/virtual-screen.ts';
import { AppWindow } from './pages/app-window.ts';
import { Workstation } from './workstation.ts';

interface Fixtures {
  workstation: Workstation;
  /** Launches the app. Any error on its page, a refusal by the CSP included, fails the test. */
  openWindow: (elsewhere?: Workstation) => Promise<AppWindow>;
  window: AppWindow;
  /** A web server on loopback, to hold a port or to count requests. */
  stranger: { server: Server; port: number; requests: string[] };
}

export const test = base.extend<Fixtures, { display: void }>({
  // One for each worker, since windows on one screen share its focus and its clipboard.
  display: [
    async ({}, use) => {
      delete process.env.DISPLAY;
      using _screen = await provideScreen();
      await use();
    },
    { scope: 'worker', auto: true },
  ],

  workstation: [
    async ({}, use) => {
      await using workstation = new Workstation();
      await use(workstation);
    },
    { timeout: 120_000 },
  ],

  openWindow: async ({ workstation }, use, testInfo) => {
    const windows: AppWindow[] = [];
    await use(async (on = workstation) => {
      const app = await on.launch();
      const window = new AppWindow(app, await app.firstWindow());
      windows.push(window);
      await expect(window.title).toBeVisible();
      return window;
    });
    const last = windows.at(-1)?.page;
    if (testInfo.status !== 'passed' && last?.isClosed() === false) {
      await last.screenshot({ path: testInfo.outputPath('window.png') }).catch(() => undefined);
    }
    expect(windows.flatMap(({ errors }) => errors)).toEqual([]);
  },

  window: async ({ openWindow }, use) => use(await openWindow()),

  stranger: async ({}, use) => {
    const requests: string[] = [];
    const server = createServer((request, response) => {
      requests.push(request.url ?? '');
      response.end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use({ server, port: (server.address() as AddressInfo).port, requests });
    server.close();
  },
});

export { expect };
