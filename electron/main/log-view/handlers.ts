import { clipboard } from 'electron';
import { messageOf } from '../../../shared/common/errors.ts';
import type { LogCallOutputs, LogTopicValues } from '../../../shared/common/ipc/logs.ts';
import { MAX_COPIED_LINES } from '../../../shared/common/log-page.ts';
import { formatLogLine, type LogLine } from '../../../shared/common/logs.ts';
import { logFilesOf } from '../../engine/clusters/watches.ts';
import { followLogFiles } from '../../engine/runs/log-reader.ts';
import type { CallHandlers, Parts, TopicHandlers } from '../dispatch.ts';
import { saveLog } from '../save-files.ts';
import type { LogViews } from './log-views.ts';

export function logCallHandlers(views: LogViews, { dialogs }: Parts): Pick<CallHandlers, keyof LogCallOutputs> {
  return {
    'logs.show': ({ view, position }) => views.get(view).show(position),
    'logs.copy': ({ view }) =>
      clipboard.writeText(views.get(view).newestRows(MAX_COPIED_LINES).map(formatLogLine).join('\n')),
    'logs.save': ({ view, name, filter }) => {
      const shown = views.get(view);
      return dialogs.save('Save log', `${name}.log`, (path) => saveLog(path, shown.lines(), filter));
    },
  };
}

export function logTopicHandlers(views: LogViews, { picked }: Parts): Pick<TopicHandlers, keyof LogTopicValues> {
  return {
    logs: ({ view, name }, emit, signal) => {
      const shown = views.open(view, emit, signal);
      void followLogFiles(logFilesOf(name), Infinity, (lines) => shown.add(lines), signal);
    },
    runLog: async ({ view, id }, emit, signal) => {
      const shown = views.open(view, emit, signal);
      const { followRunLog } = await import('../../engine/history/run-log.ts');
      await followRunLog(id, (lines) => shown.add(lines), signal).catch((error: unknown) =>
        shown.add([{ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) }]),
      );
    },
    modelLogs: async ({ view, ref, since }, emit, signal) => {
      picked.checkTarget(ref.target);
      const shown = views.open(view, emit, signal);
      const { followWholeLog } = await import('./model-logs.ts');
      const isRecent = ({ time }: LogLine): boolean => time >= since;
      followWholeLog(ref, (lines) => shown.add(lines.filter(isRecent), true), signal);
    },
  };
}
