// Pebble is a program of its own under the GPL, so its licence and the way to its source travel with it.
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GO_MODULES } from '../go-modules.ts';
import { openGoWorkspace } from './go.ts';
import type { Workshop } from './job.ts';

const LICENCE_FILE = /^(copying|licen[cs]e|notice)/i;
const MODULE_LINE = '{{with .Module}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}';

async function licencesIn(folder: string): Promise<string> {
  const names = (await readdir(folder)).filter((name) => LICENCE_FILE.test(name)).sort();
  return (await Promise.all(names.map((name) => readFile(join(folder, name), 'utf8')))).join('\n');
}

export async function buildPebble(workshop: Workshop): Promise<void> {
  const { upstream, version } = GO_MODULES.pebble;
  const workspace = await openGoWorkspace(GO_MODULES.pebble, workshop);
  await workspace.build('tool', join(workshop.output, 'bin/pebble'));
  await writeFile(join(workshop.output, 'COPYING'), await licencesIn(await workspace.sourcesOf(upstream)));

  const notice = [
    `This is Pebble ${version}, unchanged, under the GNU General Public License, version 3: see COPYING.`,
    `Its source is at https://${upstream}/tree/${version}`,
    `To get it with Go: go mod download -json ${upstream}@${version}`,
    `To build it: CGO_ENABLED=0 go install ${upstream}/cmd/pebble@${version}`,
    '\nIt is linked with these modules.',
  ];
  const linked = new Set((await workspace.go(['list', '-deps', '-f', MODULE_LINE, 'tool'])).split('\n').sort());
  for (const line of linked) {
    const [, module, folder] = /^(\S+) (.+)$/.exec(line) ?? [];
    if (folder && module !== `${upstream}@${version}`) notice.push(`\n==== ${module}\n`, await licencesIn(folder));
  }
  await writeFile(join(workshop.output, 'NOTICE'), notice.join('\n'));
}
