import { codeOf, messageOf } from '../../shared/common/errors.ts';
import { backoff } from '../../shared/node/async/wait.ts';
import type { Clock } from '../engine/clock.ts';
import type { Log } from '../uniter/host.ts';
import type { Api } from './api.ts';
import type { CharmInstaller } from './charm-installer.ts';

const BACKOFF = { firstMs: 250, longestMs: 15_000 };
/** The model operator may be starting too, so failing to reach it is no error at first. */
const GRACE_PERIOD_MS = 60_000;

/** Installs each charm that the application asks for. It ends only by throwing. */
export async function reconcileCharm(
  { api, installer, clock, log }: { api: Api; installer: CharmInstaller; clock: Clock; log: Log },
  onInstalled: () => void,
  signal: AbortSignal,
): Promise<void> {
  const { board, changes } = api;
  let failing: { since: number; count: number; revision: number } | undefined;
  for (;;) {
    const seen = changes.rings;
    const application = api.application();
    const { revision } = application;
    if (failing?.revision !== revision) failing = undefined;
    try {
      if (!installer.has(application)) {
        const announce = (): void => {
          if (!failing) board.setNotice({ status: 'maintenance', message: 'Downloading the charm' });
        };
        await installer.install(application, announce, signal);
        log('info', `Installed charm ${application.charm.info.name} (${application.charm.sha256.slice(0, 12)}).`);
      }
      failing = undefined;
      board.setNotice(undefined);
      onInstalled();
    } catch (error) {
      signal.throwIfAborted();
      failing = { since: failing?.since ?? clock.elapsed(), count: (failing?.count ?? 0) + 1, revision };
      const message = messageOf(error);
      const isTransient = !/^(charm-hash-mismatch|invalid-charm)$/.test(codeOf(error) ?? '');
      const isInGrace = isTransient && clock.elapsed() - failing.since < GRACE_PERIOD_MS;
      log(isInGrace ? 'warn' : 'error', message);
      board.setNotice(isInGrace ? { status: 'maintenance', message } : { status: 'error', message, revision });
    }
    await changes.wait(seen, signal, { clock, ms: failing ? backoff(BACKOFF, failing.count) : Infinity });
  }
}
