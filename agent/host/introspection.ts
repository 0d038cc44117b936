// Lets someone with a shell in the operator's pod see what the dependency engine is doing.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import type { WorkerReport } from '../../shared/common/models/records.ts';
import { shellWord } from '../../shared/common/shell.ts';

function reportPath(dataDir: string): string {
  return join(dataDir, 'engine-report.yaml');
}

export function saveEngineReport(dataDir: string, report: WorkerReport[]): void {
  const path = reportPath(dataDir);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, stringify({ format: 1, workers: report }));
  renameSync(`${path}.new`, path);
}

export async function writeProfileSnippet(profileDir: string, dataDir: string): Promise<void> {
  const snippet = `juju_engine_report() {\n  cat ${shellWord(reportPath(dataDir))}\n}\n`;
  await mkdir(profileDir, { recursive: true });
  await writeFile(join(profileDir, 'juju-introspection.sh'), snippet);
}
