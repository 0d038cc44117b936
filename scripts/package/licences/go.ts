import { GO_MODULES, type GoModule } from '../../../electron/engine/components/go-modules.ts';
import { openGoWorkspace } from '../../../electron/engine/components/install/go.ts';
import type { BuildContext } from '../../../electron/engine/components/install/job.ts';
import { licencesIn, linkedLicences } from '../../../electron/engine/components/install/licences.ts';
import { KUBERNETES_VERSION } from '../../../electron/engine/components/pins.ts';
import type { Licences } from './text.ts';

/** What Kubernetes' go.mod gives as the version of the modules in its own repository. */
const OWN_VERSION = 'v0.0.0';

export async function goLicences(module: GoModule, context: BuildContext): Promise<Licences> {
  const workspace = await openGoWorkspace(module, context);
  const licences = await linkedLicences(workspace);
  return licences.set('Go', await licencesIn((await workspace.go(['env', 'GOROOT'])).trim()));
}

/** Kubernetes comes ready built, with its own licence alone, so this downloads the modules that its go.mod requires. */
export async function kubernetesModuleLicences(context: BuildContext): Promise<Licences> {
  // Any module will do as the place to run Go in.
  const { go } = await openGoWorkspace(GO_MODULES.clusterApi, context);
  const goMod = await go(['list', '-m', '-f', '{{.GoMod}}', `k8s.io/kubernetes@${KUBERNETES_VERSION}`]);
  const { Require } = JSON.parse(await go(['mod', 'edit', '-json', goMod.trim()])) as {
    Require: { Path: string; Version: string }[];
  };
  const modules = Require.filter(({ Version }) => Version !== OWN_VERSION).map((one) => `${one.Path}@${one.Version}`);
  await go(['mod', 'download', ...modules]);
  const folders = (await go(['list', '-m', '-f', '{{.Dir}}', ...modules])).trimEnd().split('\n');
  const licences: Licences = new Map();
  for (const [index, module] of modules.entries()) licences.set(module, await licencesIn(folders[index] ?? ''));
  return licences.set('Go', await licencesIn((await go(['env', 'GOROOT'])).trim()));
}
