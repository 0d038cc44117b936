/** `0.4 s`, `12 s`, `3 min 05 s`, `1 h 02 min` */
export function formatDuration(milliseconds: number): string {
  const tenths = Math.max(0, Math.round(milliseconds / 100));
  if (tenths < 100) return `${(tenths / 10).toFixed(1)} s`;
  const seconds = Math.floor(tenths / 10);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${pad(seconds % 60)} s`;
  return `${Math.floor(minutes / 60)} h ${pad(minutes % 60)} min`;
}

/** A rough time, rounded up: `1 min`, `6 min`. */
export function formatMinutes(seconds: number): string {
  return `${Math.ceil(seconds / 60)} min`;
}

export function fileName(path: string): string {
  return path.replace(/^.*[/\\]/, '');
}

const MOMENT = new Intl.DateTimeFormat(undefined, {
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: '2-digit',
});

/** A moment and not an age, because an age would need a timer to stay true. */
export function formatMoment(time: number): string {
  return Number.isFinite(time) ? MOMENT.format(time) : '';
}

/** `13:05:09.042`, in local time. */
export function formatClock(time: number): string {
  const date = new Date(time);
  return `${pad(date.getHours())}:${pad(date.getMinutes())}:${pad(date.getSeconds())}.${pad(date.getMilliseconds(), 3)}`;
}

const NUMBER = new Intl.NumberFormat();

/** `1 node`, `20,000 lines` */
export function formatCount(count: number, noun: string): string {
  return `${NUMBER.format(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function pad(value: number, digits = 2): string {
  return String(value).padStart(digits, '0');
}
