import { join } from 'node:path';
import { releaseFolder } from '../../scripts/testing/releases.ts';
import type { TestHome } from './home.ts';

export { RELEASES } from '../../scripts/testing/releases.ts';

/** Until it is disposed of, the home's commands are those of that release. */
export function useRelease(home: TestHome, commit: string) {
  const today = home.launcher;
  home.launcher = [process.execPath, join(releaseFolder(commit), 'dist/cli.js')];
  return { [Symbol.dispose]: () => void (home.launcher = today) };
}
