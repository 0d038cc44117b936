import { codeOf, messageOf } from '../../shared/common/errors.ts';
import type { Clock } from '../engine/clock.ts';
import type { Log } from '../uniter/host.ts';
import type { Api } from './api.ts';
import type { CharmInstaller } from './charm-installer.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 15_000;
/** The model operator may be starting too, so failing to reach it is no error at first. */
const PATIENCE_MS = 60_000;

/** Installs each charm that the application asks for. It ends only by throwing. */
export async function keepCharm(
  { api, installer, clock, log }: { api: Api; installer: CharmInstaller; clock: Clock; log: Log },
  onInstalled: () => void,
  signal: AbortSignal,
): Promise<void> {
  const { board, changes } = api;
  let failing: { since: number; retryMs: number; revision: number } | undefined;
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
      const retryMs = failing ? Math.min(failing.retryMs * 2, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
      failing = { since: failing?.since ?? clock.elapsed(), retryMs, revision };
      const message = messageOf(error);
      const mayPass = !/^(charm-hash-mismatch|invalid-charm)$/.test(codeOf(error) ?? '');
      const patient = mayPass && clock.elapsed() - failing.since < PATIENCE_MS;
      log(patient ? 'warn' : 'error', message);
      board.setNotice(patient ? { status: 'maintenance', message } : { status: 'error', message, revision });
    }
    await changes.wait(seen, signal, { clock, ms: failing?.retryMs ?? Infinity });
  }
}
