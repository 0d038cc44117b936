// `slipway components add` and `remove`.
import { exposure } from '../../engine/platforms/supplied/exposure.ts';
import { addProvider, type ProviderFiles, removeProvider } from '../../engine/added-providers/manage.ts';
import type { Invocation } from '../invocation.ts';

export async function add({ output, interrupted }: Invocation, files: ProviderFiles): Promise<void> {
  const { name } = files;
  const sha256 = await addProvider(files, interrupted);
  const warning = files.allowExposedWebhook && (await exposure());
  if (warning) output.progress(warning);
  output.succeed(
    { name, sha256 },
    `Added ${name}. Use it with --platform ${name}. Its manager's SHA-256 is ${sha256}.`,
  );
}

export async function remove({ output }: Invocation, name: string): Promise<void> {
  await removeProvider(name);
  output.succeed({ name }, `Removed ${name}.`);
}
