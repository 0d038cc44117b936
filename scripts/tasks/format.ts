import { foreground } from '../bootstrap/foreground.js';

export function run(args: string[]): Promise<number> {
  const mode = args.includes('--check') ? [] : ['--write'];
  const paths = args.some((arg) => !arg.startsWith('-')) ? [] : ['.'];
  return foreground('prettier', ['--log-level=warn', '--ignore-unknown', ...mode, ...args, ...paths]);
}
