/** The line that points a POSIX shell at a kubeconfig, whatever characters its path holds. */
export function exportLine(path: string): string {
  const word = /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", String.raw`'\''`)}'`;
  return `export KUBECONFIG=${word}`;
}
