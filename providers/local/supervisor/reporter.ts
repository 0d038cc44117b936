import { toFailure } from '../../../shared/common/errors.ts';
import type { LogLevel, LogLine } from '../../../shared/common/logs.ts';
import type { ProcessHealth } from '../../../shared/common/runs.ts';
import type { Observer } from '../../../shared/node/process/service.ts';
import { LogWriter } from '../../../electron/engine/runs/log-writer.ts';
import { LatestWriter } from '../../../shared/node/async/latest-writer.ts';
import { type SupervisorStatus, supervisorStatuses } from '../../../electron/engine/platforms/local/supervisor-plan.ts';

/** Tells a node's programs from the system's, some of which have the same names. */
const PREFIX = 'node/';

/** Keeps the supervisor's status file and log, which is how every other process sees it. */
export class Reporter implements Observer {
  readonly #log: LogWriter;
  readonly #writer: LatestWriter<SupervisorStatus>;
  #status: SupervisorStatus = { phase: 'starting', processes: [] };

  constructor(files: { status: string; log: string }) {
    this.#log = new LogWriter(files.log);
    this.#writer = new LatestWriter((status) => supervisorStatuses.write(files.status, status).catch(() => undefined));
  }

  log = (line: LogLine): void => this.#log.write({ ...line, source: PREFIX + line.source });

  /** Drops the pid, which means nothing outside the node. */
  health = ({ pid: _, ...health }: ProcessHealth): void => {
    const process = { ...health, name: PREFIX + health.name };
    const { processes } = this.#status;
    const index = processes.findIndex(({ name }) => name === process.name);
    void this.update({ processes: index === -1 ? [...processes, process] : processes.with(index, process) });
  };

  say(level: LogLevel, text: string): void {
    this.log({ time: Date.now(), source: 'slipway', level, text });
  }

  waitingFor(what: string): void {
    this.say('info', `Waiting for ${what}.`);
    void this.update({ waitingFor: what });
  }

  update(change: Partial<SupervisorStatus>): Promise<void> {
    this.#status = { ...this.#status, ...change };
    return this.#writer.write(this.#status);
  }

  fail(error: unknown): Promise<void> {
    const failure = toFailure(error);
    this.say('error', failure.message);
    this.flushLog();
    return this.update({ failure });
  }

  flushLog(): void {
    this.#log.flush();
  }
}
