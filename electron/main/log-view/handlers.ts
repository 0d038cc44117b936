import { clipboard } from 'electron';
import { messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import type { LogCallOutputs, LogTopicValues } from '../../../shared/common/ipc/logs.ts';
import { type LogPage, MAX_COPIED_LINES } from '../../../shared/common/log-page.ts';
import { formatLogLine, type LogLine } from '../../../shared/common/logs.ts';
import { logFilesOf } from '../../engine/clusters/watches.ts';
import { followLogFiles } from '../../engine/runs/log-reader.ts';
import type { CallHandlers, Parts, TopicHandlers } from '../dispatch.ts';
import { saveLog } from '../save-files.ts';
import { LogView } from './log-view.ts';

type LogCalls = Pick<CallHandlers, keyof LogCallOutputs>;
type LogTopics = Pick<TopicHandlers, keyof LogTopicValues>;

export function logHandlers({ dialogs, picked }: Parts): { calls: LogCalls; topics: LogTopics } {
  /** The log views that are on screen, by the ids that the page gave them. */
  const views = new Map<string, LogView>();

  /** The view's lines are released when `signal` aborts. */
  function open(id: string, emit: (page: LogPage) => void, signal: AbortSignal): LogView {
    const view = new LogView(emit);
    views.set(id, view);
    signal.addEventListener('abort', () => views.get(id) === view && views.delete(id));
    return view;
  }

  function find(id: string): LogView {
    const view = views.get(id);
    if (view) return view;
    throw new SlipwayError('log-closed', 'That log is no longer open.', { remedy: 'Open it again.' });
  }

  const calls: LogCalls = {
    'logs.show': ({ view, position }) => find(view).show(position),
    'logs.copy': ({ view }) =>
      clipboard.writeText(find(view).newestRows(MAX_COPIED_LINES).map(formatLogLine).join('\n')),
    'logs.save': ({ view, name, filter }) => {
      const shown = find(view);
      return dialogs.save('Save log', `${name}.log`, (path) => saveLog(path, shown.lines(), filter));
    },
  };
  const topics: LogTopics = {
    logs: ({ view, name }, emit, signal) => {
      const shown = open(view, emit, signal);
      void followLogFiles(logFilesOf(name), Infinity, (lines) => shown.add(lines), signal);
    },
    runLog: async ({ view, id }, emit, signal) => {
      const shown = open(view, emit, signal);
      const { followRunLog } = await import('../../engine/history/run-log.ts');
      await followRunLog(id, (lines) => shown.add(lines), signal).catch((error: unknown) =>
        shown.add([{ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) }]),
      );
    },
    modelLogs: async ({ view, ref, since }, emit, signal) => {
      picked.checkTarget(ref.target);
      const shown = open(view, emit, signal);
      const { followWholeLog } = await import('./model-logs.ts');
      const isRecent = ({ time }: LogLine): boolean => time >= since;
      followWholeLog(ref, (lines) => shown.add(lines.filter(isRecent), true), signal);
    },
  };
  return { calls, topics };
}
