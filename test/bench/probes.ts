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

/** What all of the app's processes have used so far. A busy machine changes this far less than it does a wait. */
export function cpuMilliseconds(electron: ElectronApplication): Promise<number> {
  return electron.evaluate(({ app }) =>
    app.getAppMetrics().reduce((sum, { cpu }) => sum + 1000 * (cpu.cumulativeCPUUsage ?? NaN), 0),
  );
}
