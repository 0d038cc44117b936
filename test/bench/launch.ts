// How soon the command line answers and the window can be used, each in turn with an empty program.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, type ElectronApplication } from '@playwright/test';
import { Workstation } from '../e2e/workstation.ts';
import { succeeded } from '../support/command.ts';
import { CHECKOUT } from '../support/home.ts';
import { type Measurement, medianOf, ratioOf, ROUNDS, secondsFor } from './measurement.ts';
import { provideScreen } from '../support/virtual-screen.ts';

const EMPTY_APP = `const { app, BrowserWindow } = require('electron');
app.setPath('userData', __dirname + '/empty-data');
app.whenReady().then(() => new BrowserWindow({ width: 1240, height: 820 }).loadURL('data:text/html,<button>New cluster</button>'));`;

/** Until its page begins to load, until its script has run, and until its first button has been painted. */
async function secondsToOpen(launch: () => Promise<ElectronApplication>) {
  const began = Date.now();
  await using app = await launch();
  const page = await app.firstWindow();
  await page.waitForFunction(() => document.querySelector('main button, body > button'));
  await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
  const usable = (Date.now() - began) / 1000;
  const [opened, scripted] = await page.evaluate(() => {
    const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    return [performance.timeOrigin, performance.timeOrigin + load.domContentLoadedEventEnd];
  });
  return { opened: (opened - began) / 1000, scripted: (scripted - began) / 1000, usable };
}

type Opening = Awaited<ReturnType<typeof secondsToOpen>>;

function stagesOf(name: string, openings: Opening[]) {
  const stages = { opened: 'open', scripted: 'its script has run', usable: 'usable' };
  return Object.entries(stages).map(([stage, words]) =>
    medianOf(
      `${name}: ${words}`,
      's',
      openings.map((one) => one[stage as keyof Opening]),
    ),
  );
}

export async function benchLaunch(): Promise<Measurement[]> {
  using _screen = await provideScreen();
  await using workstation = new Workstation();
  await workstation.ok('cluster', 'create', 'bench', '--set', 'workers=0');
  await workstation.ok('cluster', 'stop', 'bench');

  const run = (...command: string[]) => secondsFor(async () => succeeded(await workstation.spawn(command).done));
  const emptyScript = workstation.file('empty.mjs', '');
  const emptyApp = {
    executablePath: realpathSync(join(CHECKOUT, '.slipway/electron')),
    args: [workstation.file('empty.cjs', EMPTY_APP), '--no-sandbox'],
  };
  const times = { list: [] as number[], node: [] as number[], window: [] as Opening[], electron: [] as Opening[] };
  for (let round = 0; round < ROUNDS; round++) {
    times.node.push(1000 * (await run(process.execPath, emptyScript)));
    times.list.push(1000 * (await run(...workstation.launcher, 'cluster', 'list')));
    times.electron.push(await secondsToOpen(() => _electron.launch(emptyApp)));
    times.window.push(await secondsToOpen(() => workstation.launch()));
  }
  const list = medianOf('cluster list', 'ms', times.list);
  const node = medianOf('an empty Node script', 'ms', times.node);
  const window = stagesOf('window', times.window);
  const electron = stagesOf('an empty Electron window', times.electron);
  return [list, node, ratioOf(list, node, 3), ...window, ...electron, ratioOf(window[2], electron[2], 1.51)];
}
