// `slipway model export`.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../../shared/common/errors.ts';
import { exportBundle } from '../../engine/models/bundles/export-bundle.ts';
import { isBundlePath } from '../../engine/models/bundles/is-bundle.ts';
import { unusableFile } from '../../../shared/node/storage/user-files.ts';
import { checkWritable, writeUserFile } from '../../../shared/node/storage/user-output.ts';
import { targetOf, type TargetOptions } from '../grammar/target.ts';
import { type Invocation, withinLimit } from '../invocation.ts';

/** Charms may come to gigabytes. */
const COPY_LIMIT_MS = 30 * 60_000;

async function checkOutput(file: string, yes: boolean): Promise<void> {
  if (!isBundlePath(file))
    throw unusableFile(file, "a bundle's name ends in .yaml", 'Name it so, for a deploy to know it.');
  await checkWritable(file);
  if (existsSync(file) && !yes)
    throw unusableFile(file, 'it already exists', 'Choose another name, or add --yes to replace it.');
}

export async function exportModel(
  invocation: Invocation,
  model: string,
  options: TargetOptions & { output?: string; withCharms?: boolean; withSecrets?: boolean },
): Promise<void> {
  const { output, yes } = invocation;
  const { withCharms, withSecrets } = options;
  const file = options.output === undefined ? undefined : resolve(options.output);
  if (file) await checkOutput(file, yes);
  else if (withCharms)
    throw new InputError('usage', '--with-charms needs a file to put them beside.', { remedy: 'Add -o bundle.yaml.' });
  const timeoutMs = invocation.timeoutMs ?? (withCharms ? COPY_LIMIT_MS : undefined);
  const { yaml, notes } = await exportBundle(
    { target: targetOf(options), model },
    { directory: file && dirname(file), withCharms, withSecrets },
    withinLimit({ ...invocation, timeoutMs }),
  );
  for (const note of notes) output.progress(note);
  if (!file) {
    output.verbatim(yaml);
    return output.succeed({ model, bundle: yaml, notes });
  }
  await writeUserFile(file, Buffer.from(yaml));
  output.succeed({ model, file, notes }, `The bundle is in ${file}.`);
}
