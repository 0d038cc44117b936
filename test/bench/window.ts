// The real window, showing a real cluster's log while 20,000 lines a second are appended to it.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ElectronApplication } from '@playwright/test';
import { readProc } from '../../shared/node/os/proc.ts';
import { LogWriter } from '../../electron/engine/runs/log-writer.ts';
import { AppWindow } from '../e2e/pages/app-window.ts';
import { Workstation } from '../e2e/workstation.ts';
import { descendantsOf } from '../support/processes.ts';
import { measured, type Measurement, percentile } from './measurement.ts';
import { cpuMilliseconds, recordFrameGaps, residentMegabytes } from './probes.ts';
import { provideScreen } from '../support/virtual-screen.ts';

const LINES_PER_SECOND = 20_000;
/** Long enough for the heaps to reach their working size. */
const WARM_UP_MS = 10_000;
const MEASURE_MS = 20_000;
const IDLE_MS = 10_000;
const SOURCES = ['etcd', 'kube-apiserver', 'cluster-api', 'node/kubelet'];

export async function benchWindow(): Promise<Measurement[]> {
  await using stack = new AsyncDisposableStack();
  stack.use(await provideScreen());
  const workstation = stack.use(new Workstation());
  await workstation.ok('cluster', 'create', 'bench', '--set', 'workers=0');

  const app = await workstation.launch();
  const window = new AppWindow(app, await app.firstWindow());
  await window.home.press('Open', 'bench');
  const idle = await idleCpu(app);
  const idleMemory = await proportionalMegabytes(app);

  await window.cluster.openTab('Logs');
  await window.logs.lines.waitFor();
  const flood = stack.use(startFlood(join(workstation.path, 'clusters/bench/logs/slipway.log')));
  await sleep(WARM_UP_MS);
  const responsiveness = await measureUnderFlood(window);
  const { lines, seconds } = flood.stop();
  const stopped = performance.now();
  await window.logs.lines.getByText(`line=${lines} `).waitFor();

  return [
    measured('window: CPU while idle, with a cluster open', '%', idle, 1),
    measured('window: memory while idle (PSS)', 'MB', idleMemory, 350),
    measured('window: log lines written', 'lines/s', lines / seconds),
    ...responsiveness,
    measured('window: last line on screen after', 'ms', performance.now() - stopped, 1000),
  ];
}

/** Types into the filter, the costliest input there is, in a way that keeps every line matching. */
async function measureUnderFlood({ app, page, logs }: AppWindow): Promise<Measurement[]> {
  await logs.search.focus();
  await recordFrameGaps(page);
  const latencies: number[] = [];
  const memory: { main: number; renderer: number }[] = [];
  for (const end = performance.now() + MEASURE_MS; performance.now() < end;) {
    const pressed = performance.now();
    await page.keyboard.press(latencies.length % 2 === 0 ? 'e' : 'Backspace');
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    latencies.push(performance.now() - pressed);
    memory.push(await residentMegabytes(app));
    await sleep(200);
  }
  const gaps = await page.evaluate<number[]>('frameGaps');

  // Peaks, because the garbage collector makes a sawtooth of any single sample.
  const peak = (samples: typeof memory, which: 'main' | 'renderer') => Math.max(...samples.map((each) => each[which]));
  const half = Math.floor(memory.length / 2);
  const growth = (which: 'main' | 'renderer') => peak(memory.slice(half), which) - peak(memory.slice(0, half), which);
  return [
    measured('window: key to paint, median', 'ms', percentile(latencies, 50)),
    measured('window: key to paint, 95th percentile', 'ms', percentile(latencies, 95), 200),
    measured('window: frame gap, 99th percentile', 'ms', percentile(gaps, 99), 100),
    ...(['renderer', 'main'] as const).flatMap((which) => [
      measured(`window: ${which} memory, peak`, 'MB', peak(memory, which)),
      // The main process holds the lines, so it grows with them up to the view's bound.
      measured(
        `window: ${which} memory, growth over 200,000 lines`,
        'MB',
        growth(which),
        which === 'main' ? undefined : 40,
      ),
    ]),
  ];
}

function startFlood(file: string) {
  const writer = new LogWriter(file);
  const started = performance.now();
  const seconds = () => (performance.now() - started) / 1000;
  let lines = 0;
  const catchUp = () => {
    for (const due = Math.floor(seconds() * LINES_PER_SECOND); lines < due;) {
      lines += 1;
      const text = `line=${lines} "Reconciling" controller="cluster" controllerGroup="cluster.x-k8s.io" namespace="default"`;
      writer.write({ time: Date.now(), source: SOURCES[lines % SOURCES.length]!, level: 'info', text });
    }
  };
  const timer = setInterval(catchUp, 10);
  const stop = () => {
    clearInterval(timer);
    writer.flush();
    return { lines, seconds: seconds() };
  };
  return { stop, [Symbol.dispose]: () => void stop() };
}

/** The app and all of its children, with the pages that they share counted once. */
async function proportionalMegabytes(electron: ElectronApplication): Promise<number> {
  const main = await electron.evaluate(() => process.pid);
  const kibibytes = (pid: number) => Number(/^Pss:\s+(\d+)/m.exec(readProc(`${pid}/smaps_rollup`) ?? '')?.[1] ?? 0);
  return [...new Set([main, ...descendantsOf(main)])].reduce((sum, pid) => sum + kibibytes(pid), 0) / 1024;
}

/** All of the app's processes together, as a percentage of one core. */
async function idleCpu(electron: ElectronApplication): Promise<number> {
  // Start-up's compiling and collecting go on for some seconds after the first paint.
  await sleep(IDLE_MS);
  const before = await cpuMilliseconds(electron);
  await sleep(IDLE_MS);
  return (((await cpuMilliseconds(electron)) - before) / IDLE_MS) * 100;
}
