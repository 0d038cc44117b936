import type { ElectronApplication, Page } from '@playwright/test';

/** From now on the page's `frameGaps` gathers the milliseconds between its frames. */
export async function recordFrameGaps(page: Page): Promise<void> {
  await page.evaluate(() => {
    const gaps: number[] = [];
    let last = performance.now();
    const onFrame = () => {
      const now = performance.now();
      gaps.push(now - last);
      last = now;
      requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
    Object.assign(globalThis, { frameGaps: gaps });
  });
}

export function residentMegabytes(electron: ElectronApplication): Promise<{ main: number; renderer: number }> {
  return electron.evaluate(({ app }) => {
    const metrics = app.getAppMetrics();
    const of = (type: string) => (metrics.find((each) => each.type === type)?.memory.workingSetSize ?? NaN) / 1024;
    return { main: of('Browser'), renderer: of('Tab') };
  });
}

/** What the page's objects and DOM hold once its garbage is collected. Resident memory counts garbage too. */
export async function keptMegabytes(page: Page): Promise<number> {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('HeapProfiler.collectGarbage');
  const { usedSize, embedderHeapUsedSize, backingStorageSize } = await devTools.send('Runtime.getHeapUsage');
  await devTools.detach();
  return (usedSize + embedderHeapUsedSize + backingStorageSize) / 2 ** 20;
}

/** What all of the app's processes have used so far. A busy machine changes this far less than it does a wait. */
export function cpuMilliseconds(electron: ElectronApplication): Promise<number> {
  return electron.evaluate(({ app }) =>
    app.getAppMetrics().reduce((sum, { cpu }) => sum + 1000 * (cpu.cumulativeCPUUsage ?? NaN), 0),
  );
}
