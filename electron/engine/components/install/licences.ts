import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { GoWorkspace } from './go.ts';

const LICENCE_FILE = /^(copying|licen[cs]e|notice)/i;
const MODULE_LINE = '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}';

/** The text of every licence file at the top of a library's folder. */
export async function licencesIn(folder: string): Promise<string> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name)).map(({ name }) => name);
  return (await Promise.all(names.sort().map((name) => readFile(join(folder, name), 'utf8')))).join('\n');
}

/** By `PATH@VERSION`, for each module that the workspace's programs are linked with. */
export async function linkedLicences(workspace: GoWorkspace): Promise<Map<string, string>> {
  const listed = await workspace.go(['list', '-deps', '-f', MODULE_LINE, 'tool', './...']);
  const licences = new Map<string, string>();
  for (const line of new Set(listed.split('\n').sort())) {
    const [, module, folder] = /^(\S+) (.+)$/.exec(line) ?? [];
    if (module && folder) licences.set(module, await licencesIn(folder));
  }
  return licences;
}
