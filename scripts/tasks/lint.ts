import { foreground } from '../bootstrap/foreground.js';

export function run(args: string[]): Promise<number> {
  return foreground('oxlint', ['--type-aware', '--deny-warnings', ...args]);
}
