import { cutText } from '../../shared/common/cut-text.ts';
import type { WorkloadStatus } from '../../shared/common/models/records.ts';
import { oneOf } from './arguments.ts';
import type { HookCommand } from './command.ts';

/** Longer messages are cut, so that a status always fits the object that holds it. */
const LONGEST_TEXT = 2000;

function described({ status, message }: WorkloadStatus): object {
  return { status, message, 'status-data': {} };
}

export const STATUS_COMMANDS = {
  'status-set': {
    usage: '[--application] <maintenance|blocked|waiting|active> [<message>]',
    flags: { application: 'switch' },
    takes: [1, 2],
    async run({ context, positionals: [name = '', text = ''], switches }) {
      const { statuses, unit, clock } = context.host;
      const status = oneOf('status', name, ['maintenance', 'blocked', 'waiting', 'active']);
      const message = cutText(text, LONGEST_TEXT);
      const changed = (before: WorkloadStatus): WorkloadStatus =>
        before.status === status && before.message === message ? before : { status, message, since: clock.now() };
      if (switches.has('application')) {
        await context.requireLeader();
        statuses.setApplication(changed(statuses.application()));
      } else statuses.setUnit(unit, { workload: changed(statuses.unit(unit).workload) });
    },
  },
  'status-get': {
    usage: '[--include-data] [--application]',
    flags: { application: 'switch', 'include-data': 'switch' },
    takes: [0, 0],
    async run({ context, switches, values }) {
      const { statuses, unit } = context.host;
      const brief = !switches.has('include-data') && (values.get('format') ?? 'smart') === 'smart';
      if (!switches.has('application')) {
        const { workload } = statuses.unit(unit);
        return brief ? workload.status : described(workload);
      }
      await context.requireLeader();
      if (brief) return statuses.application().status;
      const units = Object.fromEntries(statuses.units().map(({ name, workload }) => [name, described(workload)]));
      return { 'application-status': described(statuses.application()), units };
    },
  },
  'application-version-set': {
    usage: '<version>',
    takes: [1, 1],
    run: ({ context, positionals: [version = ''] }) =>
      context.host.statuses.setWorkloadVersion(cutText(version, LONGEST_TEXT)),
  },
} satisfies Record<string, HookCommand>;
