import type { LogLevel } from '../../common/logs.ts';

const BY_INITIAL: Record<string, LogLevel> = {
  t: 'debug',
  d: 'debug',
  i: 'info',
  w: 'warn',
  e: 'error',
  f: 'error',
  p: 'error',
};

const MARKS = [
  /^([IWEF])\d{4} \d\d:/, // klog
  /^\{"level":"(\w)/, // zap
  /^time="[^"]*" level=(\w)/, // logrus
  /^\[(DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\]/,
  /^(panic|fatal error|error):/i,
];

/** Printed as errors or warnings by every healthy start or stop. */
const ROUTINE = new RegExp(
  [
    'failed to update storage version',
    'setting up serving from embedded etcd failed.*(Server closed|server closed|use of closed|server has been stopped)',
    'addrConn.createTransport failed.*(operation was canceled|context canceled)',
    'stopp(ing|ed) secure grpc server',
    'add cg to OOM monitor',
  ].join('|'),
);

/** The level that a program gave its own line. */
export function levelOf(line: string): LogLevel {
  if (ROUTINE.test(line)) return 'debug';
  for (const mark of MARKS) {
    const initial = mark.exec(line)?.[1]?.[0];
    if (initial) return BY_INITIAL[initial.toLowerCase()] ?? 'info';
  }
  return 'info';
}
