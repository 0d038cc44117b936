import { foreground } from '../bootstrap/foreground.js';
import { setUpGo } from '../setup/go.ts';

/** Our Go that needs only the standard library. Vetting the rest would download and analyse all of its upstream. */
const VETTED = [['-C', 'agent/jujud', '.'], ['test/support/proxy-choice.go']];

/** Arguments go to oxlint, and leave Go out. */
export async function run(args: string[]): Promise<number> {
  let code = await foreground('oxlint', ['--type-aware', '--deny-warnings', ...args]);
  if (args.length > 0) return code;
  const go = await setUpGo();
  const env = { ...process.env, CGO_ENABLED: '0', GOOS: 'linux', GOROOT: undefined, GOTOOLCHAIN: 'local' };
  for (const target of VETTED) code = (await foreground(go, ['vet', ...target], { env })) || code;
  return code;
}
