// The examples by name, since their paths differ from one install to the next.
import { InputError } from '../../../shared/common/errors.ts';
import { listExampleBundles, listExampleCharms } from '../../engine/models/charms/examples.ts';
import type { Invocation } from '../invocation.ts';
import { firstLine, table } from '../terminal/table.ts';

const PREFIX = 'example:';

type Example = Record<'name' | 'summary' | 'path', string>;

async function listExamples(): Promise<{ charms: Example[]; bundles: Example[] }> {
  const [charms, bundles] = await Promise.all([listExampleCharms(), listExampleBundles()]);
  return {
    charms: charms.map(({ path, info: { name, summary } }) => ({ name, summary, path })),
    bundles: bundles.map(({ name, description, path }) => ({ name, summary: firstLine(description), path })),
  };
}

/** `example:NAME` becomes that example's path, and anything else stays as it is. */
export async function expandExample(charm: string): Promise<string> {
  if (!charm.startsWith(PREFIX)) return charm;
  const wanted = charm.slice(PREFIX.length);
  const all = Object.values(await listExamples()).flat();
  const found = all.find(({ name }) => name === wanted);
  if (found) return found.path;
  throw new InputError('no-such-example', `There is no example ${JSON.stringify(wanted)}.`, {
    remedy: `Name one of: ${all.map(({ name }) => name).join(', ')}.`,
  });
}

export async function examples({ output }: Invocation): Promise<void> {
  const { charms, bundles } = await listExamples();
  const rows = [...charms, ...bundles].map(({ name, summary, path }) => [name, summary, path]);
  output.succeed({ charms, bundles }, table(['NAME', 'SUMMARY', 'PATH'], rows));
  output.progress(`To deploy one: slipway app deploy ${PREFIX}NAME -m MODEL --cluster CLUSTER`);
}
