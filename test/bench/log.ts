// The real window, with a million lines that reach it through a cluster's log on disk.
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { LogWriter } from '../../electron/engine/runs/log-writer.ts';
import { AppWindow } from '../e2e/pages/app-window.ts';
import { Workstation } from '../e2e/workstation.ts';
import { recordCluster } from '../support/recorded-cluster.ts';
import { measured, type Measurement, medianOf, percentile } from './measurement.ts';
import { cpuMilliseconds, keptMegabytes, recordFrameGaps, residentMegabytes } from './probes.ts';
import { provideScreen } from '../support/virtual-screen.ts';

const LINES = 1_000_000;
/** Less than the disk holds, so that rotation loses none. */
const BATCH = 50_000;
const SOURCES = ['etcd', 'kube-apiserver', 'cluster-api', 'node/kubelet', 'node/kube-controller-manager'];
const FRAMES = 200;
/** One line, none, all, a tenth, and none of a kind that a pattern cannot skip through. */
const SEARCHES = { 'LINE=654321 ': 1, 'no such text': 0, reconciling: LINES, 'worker-7': LINES / 10, 'e#': 0 };

/** About 180 characters, the mean of a real cluster's lines. */
const textOf = (line: number) =>
  `I1226 07:41:36.479213   27589 controller.go:217] line=${line} "Reconciling" controller="machine" controllerGroup="cluster.x-k8s.io" Machine="default/worker-${line % 10}" reconcileID="${line.toString(36)}"`;

export async function benchLog(): Promise<Measurement[]> {
  using _screen = await provideScreen();
  await using workstation = new Workstation();
  const { folder } = await recordCluster(workstation.path, 'bench');
  const app = await workstation.launch();
  const window = new AppWindow(app, await app.firstWindow());
  const { logs, page } = window;
  await window.home.press('Open', 'bench');
  await window.cluster.openTab('Logs');

  using writer = new LogWriter(join(folder, 'logs/slipway.log'));
  let written = 0;
  async function fillTo(lines: number) {
    while (written < lines) {
      for (const end = written + BATCH; written < end;)
        writer.write({ time: Date.now(), source: SOURCES[written % 5], level: 'info', text: textOf(++written) });
      writer.flush();
      await logs.lines.getByText(`line=${written} "`).waitFor();
    }
  }

  // The same scrolling at both sizes, so that only the number of lines differs.
  await fillTo(BATCH);
  await recordFrameGaps(page);
  await scroll(window);
  const keptAtFirst = await keptMegabytes(page);
  const small = await residentMegabytes(app);
  await logs.panel.getByText('Follow', { exact: true }).click();
  await fillTo(LINES);
  const scrolling = await scroll(window);
  const withGarbage = await residentMegabytes(app);
  const kept = (await keptMegabytes(page)) - keptAtFirst;
  const large = await residentMegabytes(app);
  await window.capture('million-lines');

  const searches: number[] = [];
  const cpuBefore = await cpuMilliseconds(app);
  for (const [text, count] of Object.entries(SEARCHES)) {
    searches.push(await millisecondsToFind(window, text, count));
    // Another count in between, so that each search has one to change.
    await millisecondsToFind(window, 'line=10000', 12);
  }
  return [
    ...scrolling,
    { ...measured('log: the slowest search', 'ms', Math.max(...searches), 300), samples: searches },
    measured('log: CPU for a search', 'ms', ((await cpuMilliseconds(app)) - cpuBefore) / searches.length / 2),
    measured('log: renderer memory straight after a drag', 'MB', withGarbage.renderer),
    measured('log: the same, garbage collected', 'MB', large.renderer),
    measured('log: its growth since 50,000 lines', 'MB', large.renderer - small.renderer, 40),
    measured('log: the growth of its heaps alone', 'MB', kept, 5),
    measured('log: main memory', 'MB', large.main),
  ];
}

/** Drags the thumb from the end to the start, turns the wheel in the middle, and leaps about. */
async function scroll({ app, page, logs }: AppWindow): Promise<Measurement[]> {
  async function frames(name: string, pixels: number): Promise<Measurement[]> {
    const cpuBefore = await cpuMilliseconds(app);
    await moveEachFrame(logs.lines, pixels);
    const gap = percentile(await page.evaluate<number[]>(`frameGaps.splice(0).slice(-${FRAMES})`), 95);
    return [
      measured(`log: frame gap ${name}, 95th percentile`, 'ms', gap, 34),
      measured('log: CPU for such a frame', 'ms', ((await cpuMilliseconds(app)) - cpuBefore) / FRAMES),
    ];
  }
  const height = await logs.lines.evaluate((list) => list.scrollHeight);
  const drag = await frames('in a drag over all lines', -height / FRAMES);
  await logs.lines.getByText('line=1 "').waitFor();
  const leaps: number[] = [];
  for (const part of [0.9, 0.1, 0.7, 0.3, 0.5]) leaps.push(await millisecondsToLeap(logs.lines, part));
  const wheel = await frames('at 3 rows a frame', 60);
  return [...drag, ...wheel, medianOf('log: rows shown after a leap', 'ms', leaps, 100)];
}

function moveEachFrame(lines: Locator, pixels: number) {
  return lines.evaluate(
    async (list, { top, frames }) => {
      for (let frame = 0; frame < frames; frame++) {
        list.scrollBy({ top });
        await new Promise(requestAnimationFrame);
      }
    },
    { top: pixels, frames: FRAMES },
  );
}

function millisecondsToLeap(lines: Locator, part: number) {
  return lines.evaluate(async (list, to) => {
    const [began, before] = [performance.now(), list.textContent];
    list.scrollTo({ top: list.scrollHeight * to });
    do await new Promise(requestAnimationFrame);
    while (list.textContent === before || list.ariaBusy === 'true');
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - began;
  }, part);
}

/** From the input event until the count of matching lines, which comes with their rows, is painted. */
async function millisecondsToFind({ logs }: AppWindow, text: string, count: number) {
  const watch = await logs.panel.evaluateHandle(
    (panel, matches) => ({
      took: (async () => {
        const { timeStamp } = await new Promise<Event>((typed) =>
          panel.addEventListener('input', typed, { once: true }),
        );
        const shown = () => Number(panel.querySelector(':scope > p > span')?.textContent.replaceAll(/\D/g, ''));
        do await new Promise(requestAnimationFrame);
        while (shown() !== matches);
        await new Promise((painted) => setTimeout(painted));
        return performance.now() - timeStamp;
      })(),
    }),
    count,
  );
  await logs.search.fill(text);
  return watch.evaluate(({ took }) => took);
}
