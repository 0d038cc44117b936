import { resolve } from 'node:path';
import { writeSupportBundle } from '../../engine/support/bundle.ts';
import type { Invocation } from '../invocation.ts';

export async function supportBundle(
  { output, interrupted }: Invocation,
  name: string | undefined,
  options: { output: string },
): Promise<void> {
  const path = resolve(options.output);
  const files = await writeSupportBundle(name, path, interrupted);
  const advice = 'Secrets are masked. Names and addresses are not, so look through it before you share it.';
  output.succeed({ path, files }, `Wrote ${files.length} files to ${path}.\n${advice}`);
}
