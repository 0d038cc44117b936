const KLOG_HEADER = /^[IWEF]\d{4} [\d:.]+ +\d+ \S+:\d+\] /;
const PEBBLE_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z (?=\[)/;
const LOGFMT_HEADER = /^time="[^"]*" level=\w+ msg=/;

/**
 * A line without the time, level and caller that its program put in front: the list has columns for the first two,
 * and the message would otherwise start off screen. Copy and Save keep lines as they were written.
 */
export function readableText(text: string): string {
  const message =
    structuredMessage(text) ?? text.replace(KLOG_HEADER, '').replace(LOGFMT_HEADER, '').replace(PEBBLE_TIME, '');
  return message.replaceAll('\n', ' ↵ ');
}

function structuredMessage(text: string): string | undefined {
  if (!text.startsWith('{"')) return undefined;
  try {
    const { msg, level: _level, ts: _ts, caller: _caller, ...fields } = JSON.parse(text) as Record<string, unknown>;
    if (typeof msg !== 'string') return undefined;
    return [msg, ...Object.entries(fields).map(([key, value]) => `${key}=${JSON.stringify(value)}`)].join(' ');
  } catch {
    return undefined;
  }
}
