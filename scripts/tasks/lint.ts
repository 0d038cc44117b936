import { BUILD_FLAGS } from '../../electron/engine/components/install/go.ts';
import { foreground } from '../bootstrap/foreground.js';
import { setUpGo } from '../setup/go.ts';

/** With the flags of a build, so that the two share what they compile. Our other Go is a few lines around upstream. */
const MODULES = ['agent/jujud', 'assets/components/flannel', 'assets/components/metrics-server'];
const VETTED = [
  ...MODULES.map((folder) => ['-C', folder, ...BUILD_FLAGS, '.']),
  [...BUILD_FLAGS, 'test/support/proxy-choice.go'],
];

/** Arguments go to oxlint, and leave Go out. */
export async function run(args: string[]): Promise<number> {
  let code = await foreground('oxlint', ['--type-aware', '--deny-warnings', ...args]);
  if (args.length > 0) return code;
  const go = await setUpGo();
  const env = { ...process.env, CGO_ENABLED: '0', GOOS: 'linux', GOROOT: undefined, GOTOOLCHAIN: 'local' };
  for (const target of VETTED) code = (await foreground(go, ['vet', ...target], { env })) || code;
  return code;
}
