import { shellWord } from '../../shared/common/shell.ts';

/** The line that points a POSIX shell at a kubeconfig. */
export function exportLine(path: string): string {
  return `export KUBECONFIG=${shellWord(path)}`;
}
