import { ADDON_STATES, type AddonStatus } from '../../../shared/common/addons.ts';
import { listAddons } from '../../engine/clusters/addons/status.ts';
import { type Invocation, withinLimit } from '../invocation.ts';
import { runToSuccess } from '../terminal/follow-run.ts';
import { paragraphs, table } from '../terminal/table.ts';

interface Options {
  cluster: string;
}

function remarksOn(
  { name, problem, inherited, changedBy, hasUpdate, available }: AddonStatus,
  cluster: string,
): string[] {
  const add = `\`slipway addon add ${name} --cluster ${cluster}\``;
  return [
    ...(problem ? [`${name}: ${problem}`] : []),
    ...(hasUpdate ? [`${name}: ${add} changes it to ${available}.`] : []),
    ...(changedBy ? [`${name}: ${changedBy} has changed its images, so an upgrade leaves it as it is.`] : []),
    ...(inherited && !changedBy && !hasUpdate
      ? [`${name}: an earlier release delivered it. An upgrade or ${add} adopts it.`]
      : []),
  ];
}

export async function list(invocation: Invocation, { cluster }: Options): Promise<void> {
  const { addons } = await listAddons(cluster, withinLimit(invocation));
  if (addons.length === 0) invocation.output.progress(`There are no add-ons for "${cluster}".`);
  const rows = addons.map(({ name, state, version, available, title }) => [
    name,
    ADDON_STATES[state].toLowerCase(),
    version,
    available,
    title,
  ]);
  invocation.output.succeed(
    { name: cluster, addons },
    paragraphs(
      table(['NAME', 'STATE', 'VERSION', 'AVAILABLE', 'WHAT'], rows),
      addons.flatMap((addon) => remarksOn(addon, cluster)).join('\n'),
    ),
  );
}

export async function add(invocation: Invocation, addon: string, { cluster: name }: Options): Promise<void> {
  const { operation, notes } = await runToSuccess(invocation, { operation: 'add-addon', name, addon });
  invocation.output.succeed({ name, operation, addon, notes }, `The add-on ${addon} is ready on "${name}".`);
}

export async function remove(invocation: Invocation, addon: string, { cluster: name }: Options): Promise<void> {
  const { operation, notes } = await runToSuccess(invocation, { operation: 'remove-addon', name, addon });
  invocation.output.succeed({ name, operation, addon, notes }, `The add-on ${addon} is removed from "${name}".`);
}
