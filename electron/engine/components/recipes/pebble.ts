// Pebble is a program of its own under the GPL, so its licence and the way to its source travel with it.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GO_MODULES } from '../go-modules.ts';
import { openGoWorkspace } from '../install/go.ts';
import type { BuildContext } from '../install/job.ts';
import { licencesIn, linkedLicences } from '../install/licences.ts';

export async function buildPebble(context: BuildContext): Promise<void> {
  const { upstream, version } = GO_MODULES.pebble;
  const workspace = await openGoWorkspace(GO_MODULES.pebble, context);
  await workspace.build('tool', join(context.output, 'bin/pebble'));
  await writeFile(join(context.output, 'COPYING'), await licencesIn(await workspace.sourcesOf(upstream)));

  const notice = [
    `This is Pebble ${version}, unchanged, under the GNU General Public License, version 3: see COPYING.`,
    `Its source is at https://${upstream}/tree/${version}`,
    `To get it with Go: go mod download -json ${upstream}@${version}`,
    `To build it: CGO_ENABLED=0 go install ${upstream}/cmd/pebble@${version}`,
    '\nIt is linked with these modules.',
  ];
  for (const [module, text] of await linkedLicences(workspace))
    if (module !== `${upstream}@${version}`) notice.push(`\n==== ${module}\n`, text);
  await writeFile(join(context.output, 'NOTICE'), notice.join('\n'));
}
