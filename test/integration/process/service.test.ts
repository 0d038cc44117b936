import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { answersOk } from '../../../shared/node/process/probe.ts';
import { freePort } from '../../../shared/node/process/ports.ts';
import { Service } from '../../../shared/node/process/service.ts';
import type { ProcessHealth } from '../../../shared/common/runs.ts';
import { CHECKOUT, TestHome } from '../../support/home.ts';
import { descendantsOf, isRunning } from '../../support/processes.ts';

const NEVER = new AbortController().signal;
const PATIENT = { timeout: 60_000 };

/** A real little server, whose `/sick` makes it fail every later check. */
async function serve(prelude = '') {
  const port = await freePort();
  const script = `${prelude}; let sick = false;
    require('http').createServer((q, r) => r.writeHead((sick ||= q.url === '/sick') ? 500 : 200).end()).listen(${port}, '127.0.0.1')`;
  const url = `http://127.0.0.1:${port}/`;
  const reports: ProcessHealth[] = [];
  const launch = { program: process.execPath, args: ['-e', script], env: {}, isHealthy: () => answersOk(url) };
  const service = new Service(
    { name: 'little', prepare: () => launch, graceMs: 300, checkEveryMs: 20 },
    { log: () => {}, health: (health) => reports.push(health) },
    () => {},
  );
  onTestFinished(() => service.stop());
  return { service, reports, url };
}

test('a program that stops passing its health check is shown as unhealthy, then replaced', async () => {
  const { service, reports, url } = await serve();
  await service.start(NEVER);
  const first = reports.at(-1)!.pid!;
  await answersOk(`${url}sick`);
  await expect.poll(() => reports.at(-1), PATIENT).toMatchObject({ state: 'healthy', restarts: 1 });
  expect(reports.map(({ state }) => state).join(' ')).toContain('healthy unhealthy restarting');
  expect(isRunning(first)).toBe(false);
});

test('a program that ignores SIGTERM is killed, with its own children', async () => {
  const { service, reports } = await serve(`process.on('SIGTERM', () => {});
    require('child_process').spawn('/bin/sh', ['-c', 'trap "" TERM; /bin/sleep 600'])`);
  await service.start(NEVER);
  const family = [reports.at(-1)!.pid!, ...descendantsOf(reports.at(-1)!.pid!)];
  expect(family.length).toBeGreaterThan(2);
  await service.stop();
  await expect.poll(() => family.filter(isRunning), PATIENT).toEqual([]);
  expect(reports.at(-1)?.state).toBe('stopped');
});

test('a child ends when its owner is killed', async () => {
  await using home = new TestHome();
  const script = `const { Child } = await import(${JSON.stringify(`${CHECKOUT}/shared/node/process/child.ts`)});
    new Child({ program: '/bin/sh', args: ['-c', 'trap "" TERM; echo up; /bin/sleep 600'], env: {} }, console.log)`;
  const owner = home.spawn([process.execPath, '--input-type=module', '-e', script]);
  await once(owner.child.stdout!, 'data');
  const family = descendantsOf(owner.pid);
  expect(family).not.toEqual([]);
  owner.child.kill('SIGKILL');
  await expect.poll(() => family.filter(isRunning), PATIENT).toEqual([]);
});
