// The node supervisor, which runs the programs of one local cluster. With a node, it runs inside the node's namespaces.
import { existsSync, fstatSync, ftruncateSync } from 'node:fs';
import type { Server } from 'node:net';
import { exchangeFiles, type SupervisorPlan } from '../../../electron/engine/platforms/local/supervisor-plan.ts';
import { bringUp } from './bring-up.ts';
import { watchUplink } from './network.ts';
import { relayTo } from './relay.ts';
import { Reporter } from './reporter.ts';
import { Supervisor } from './supervisor.ts';
import { stopPods } from './stop-pods.ts';

const KEEP_CHECK_MS = 5000;
const MAX_BOOT_LOG_BYTES = 1024 * 1024;

/** Our standard error is a file, to which slirp4netns also adds for as long as the cluster runs. */
function boundBootLog(): void {
  try {
    if (fstatSync(2).size > MAX_BOOT_LOG_BYTES) ftruncateSync(2);
  } catch {
    // No log is worth the cluster.
  }
}

async function serve(plan: SupervisorPlan, listener: Server): Promise<void> {
  const files = exchangeFiles(plan.exchange);
  const reporter = new Reporter(files);
  const ending = new AbortController();
  let isUp = false;
  let wasAsked = false;
  // Once it has been up, a program that fails leaves the rest running, and the cluster shows as degraded.
  const onFailure = (error: unknown): unknown => isUp || ending.abort(error);
  const supervisor = new Supervisor(reporter, onFailure);
  if (plan.node?.outbound) watchUplink(reporter, ending.signal).catch(onFailure);
  const end = (): void => {
    wasAsked = true;
    ending.abort();
  };
  process.on('SIGTERM', end).on('SIGINT', end);
  process.removeAllListeners('disconnect').on('disconnect', () => {
    // With its state folder removed by hand, nothing could find this cluster to stop it.
    if (existsSync(files.keep)) return void setInterval(() => existsSync(files.keep) || end(), KEEP_CHECK_MS);
    // Nobody has been told that this cluster is theirs. Our children cannot outlive us.
    reporter.flushLog();
    process.exit(0);
  });
  setInterval(boundBootLog, KEEP_CHECK_MS).unref();
  const relay = relayTo(listener, Number(new URL(plan.admin.server).port));
  process.send?.('planned');

  try {
    await bringUp(plan, { supervisor, reporter, openToHost: relay.open }, ending.signal);
    isUp = true;
    if (!ending.signal.aborted) await new Promise((resolve) => ending.signal.addEventListener('abort', resolve));
  } catch (error) {
    if (!wasAsked) await reporter.fail(ending.signal.aborted ? ending.signal.reason : error);
    ending.abort();
  }
  relay.close();
  await supervisor.stop('managers');
  // Only in a node: anywhere else, /proc lists the user's own containers.
  await Promise.all([plan.node && stopPods(), supervisor.stop('apiServer').then(() => supervisor.stop('etcd'))]);
  await supervisor.stop('runtime');
  reporter.flushLog();
  process.exit(0);
}

process.once('disconnect', () => process.exit(0));
process.once('message', (plan: SupervisorPlan, listener) => void serve(plan, listener as Server));
process.send?.('booted');
