import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LogWriter } from '../../electron/engine/runs/log-writer.ts';
import { expect, test } from './fixtures.ts';
import { RUN_LIMIT } from './pages/run-page.ts';
import { exitOf } from './workstation.ts';

test('a cluster made on the command line shows up live, with its logs', async ({ window, workstation }) => {
  const { run, logs, page } = window;
  const answers = workstation.file('answers.yaml');
  writeFileSync(answers, 'version: 1\nname: typed\nworkers: 0\n');

  await test.step('watch the run, which only its owner can cancel', async () => {
    const command = workstation.start('cluster', 'create', '-f', answers).child;
    await expect(window.home.row('typed')).toContainText('Creating', RUN_LIMIT);
    await expect(window.button('Delete typed')).toBeDisabled();
    await window.home.press('Open', 'typed');
    await expect(run.process('etcd')).toBeVisible(RUN_LIMIT);
    // Held still, so that the run cannot end while its screen is examined.
    command.kill('SIGSTOP');
    await expect(page.getByText('Started from the command line')).toBeVisible();
    await expect(run.cancelButton).toBeHidden();
    await window.expectAccessible('progress');
    command.kill('SIGCONT');
    await run.expectOutcome('typed is ready');
    expect(await exitOf(command)).toBe(0);
  });

  await test.step('see it stop', async () => {
    await run.openCluster();
    await workstation.ok('cluster', 'stop', 'typed');
    await expect(window.button('Start typed')).toBeEnabled();
    await window.expectAccessible('stopped');
    await window.cluster.openTab('Logs');
  });

  await test.step('filter the logs by source', async () => {
    await logs.toggleSource('cluster-api');
    await expect(logs.lines).toContainText('cluster-api');
    await window.button('Copy').click();
    await expect.poll(() => window.clipboard()).toMatch(/^(\S+ \w+ +cluster-api: .*\n?)+$/);
    await window.expectAccessible('logs');
    await logs.toggleSource('All sources');
  });

  using writer = new LogWriter(join(workstation.path, 'clusters/typed/logs/slipway.log'));
  const write = (text: string, level: 'info' | 'error' = 'info') =>
    writer.write({ time: Date.now(), source: 'probe', level, text });

  await test.step('filter by text and level, with markup staying text', async () => {
    write('needle <img src=x> is harmless');
    write('Needle went wrong', 'error');
    await logs.search.fill('NEEDLE');
    await expect(logs.lines).toContainText('needle <img src=x> is harmless');
    await expect(logs.panel).toContainText('2 lines');
    await logs.chooseLevel('Errors only');
    await expect(logs.lines).toHaveText(/^\S+ error probe Needle went wrong$/);
    await logs.search.fill('no such text');
    await expect(logs.panel).toContainText('No line matches');
    await logs.search.clear();
    await logs.chooseLevel('All levels');
  });

  await test.step('hold still when scrolled back, and follow again', async () => {
    await logs.lines.press('Home');
    await expect(logs.follow).not.toBeChecked();
    write('while you were reading');
    await window.button('1 new line').click();
    await expect(logs.follow).toBeChecked();
    await expect(logs.lines.getByText('while you were reading')).toBeInViewport();
  });

  await test.step('scroll over all of a flood that outgrows both the scroll bar and the disk, and save it', async () => {
    const count = 250_000;
    await logs.search.fill('flood');
    for (let index = 1; index <= count; index++) {
      write(`flood ${index} ${'.'.repeat(100)}`);
      if (index % 50_000 === 0) await expect(logs.lines.getByText(`flood ${index} `)).toBeInViewport();
    }
    await expect(logs.panel).toContainText('250,000 lines');
    await logs.lines.press('Home');
    await expect(logs.lines.getByText('flood 1 .')).toBeInViewport();

    await logs.lines.evaluate((list) => list.scrollTo({ top: list.scrollHeight / 2 }));
    const middle = logs.lines.getByText('flood 125005 ');
    await expect(middle).toBeInViewport();
    const { y } = (await middle.boundingBox())!;
    await logs.lines.evaluate((list) => list.scrollBy({ top: 40 }));
    await expect.poll(async () => Math.round(y - (await middle.boundingBox())!.y)).toBe(40);

    const saved = workstation.file('typed.log');
    await window.willPick(saved);
    await window.button('Save').click();
    await expect(window.toast('Log saved')).toBeVisible();
    expect(readFileSync(saved, 'utf8').trimEnd().split('\n')).toHaveLength(count);
  });

  await test.step('see it go', async () => {
    await workstation.ok('cluster', 'delete', 'typed', '--yes', '--force');
    await expect(window.title).toHaveText('typed is deleted');
    await window.expectAccessible('deleted');
  });
});
