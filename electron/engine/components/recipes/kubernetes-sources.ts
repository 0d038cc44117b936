// Builds a release of Kubernetes from its Go module, which Go checks against its checksum database.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { emptyGoWorkspace } from '../install/go.ts';
import type { BuildContext } from '../install/job.ts';
import { TOOL_VERSIONS } from '../pins.ts';

const MODULE = 'k8s.io/kubernetes';
const VERSION_PACKAGES = ['k8s.io/component-base/version', 'k8s.io/client-go/pkg/version'];

interface GoMod {
  Go: string;
  Replace: { Old: { Path: string }; New: { Path: string } }[];
}

export async function buildKubernetes(version: string, programs: string[], context: BuildContext): Promise<void> {
  const { folder, go, build } = await emptyGoWorkspace({ name: 'kubernetes', goVersion: TOOL_VERSIONS.go }, context);
  context.report({ activity: 'looking for its sources' });
  const upstreamFile = await go(['list', '-m', '-f', '{{.GoMod}}', `${MODULE}@${version}`]);
  const upstream = JSON.parse(await go(['mod', 'edit', '-json', upstreamFile.trim()])) as GoMod;
  // A module's download lacks the staging folders that its go.mod points at. Each is published by itself, as v0.X.Y.
  const staged = upstream.Replace.filter(({ New }) => New.Path.startsWith('./staging/')).map(({ Old }) => Old.Path);
  const statements = [
    'module kubernetes',
    `go ${upstream.Go}`,
    `require ${MODULE} ${version}`,
    ...staged.map((path) => `replace ${path} => ${path} ${version.replace(/^v1/, 'v0')}`),
  ];
  await writeFile(join(folder, 'go.mod'), `${statements.join('\n')}\n`);
  const packages = programs.map((name) => `${MODULE}/cmd/${name}`);
  // Fills in the rest of go.mod, and go.sum.
  await go(['list', '-mod=mod', '-deps', ...packages]);
  await build(packages, join(context.output, 'bin/'), stampsOf(version));
}

/** Without these, the programs call themselves v0.0.0-master, and kubeadm refuses them. */
function stampsOf(version: string): Record<string, string> {
  const [gitMajor = '', gitMinor = ''] = version.slice(1).split('.');
  const values = Object.entries({ gitVersion: version, gitMajor, gitMinor, gitCommit: '', gitTreeState: 'archive' });
  return Object.fromEntries(VERSION_PACKAGES.flatMap((path) => values.map(([key, text]) => [`${path}.${key}`, text])));
}
