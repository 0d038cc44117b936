import { InputError } from '../../../shared/common/errors.ts';
import type { RequestBody } from '../../../shared/common/requests.ts';
import { targetOf, type TargetOptions } from '../grammar/target.ts';
import type { Invocation } from '../invocation.ts';
import { runToSuccess } from '../terminal/follow-run.ts';
import { readStandardInput } from '../terminal/standard-input.ts';

interface AddOptions extends TargetOptions {
  imageRepository?: string;
  registryUsername?: string;
  registryPasswordStdin?: boolean;
  push: boolean;
  storageClass?: string;
}

async function credentialsOf(
  options: AddOptions,
  signal: AbortSignal,
): Promise<RequestBody<'add-model'>['credentials']> {
  const { registryUsername: username, registryPasswordStdin } = options;
  if (!username && !registryPasswordStdin) return undefined;
  if (!username) throw new InputError('usage', 'A password needs a user name.', { remedy: 'Add --registry-username.' });
  const password = registryPasswordStdin
    ? await readStandardInput('a password', signal)
    : process.env.SLIPWAY_REGISTRY_PASSWORD;
  if (password) return { username, password };
  throw new InputError('usage', `There is no password for the registry's user "${username}".`, {
    remedy: 'Set SLIPWAY_REGISTRY_PASSWORD, or pipe it in with --registry-password-stdin.',
  });
}

export async function add(invocation: Invocation, model: string, options: AddOptions): Promise<void> {
  const { result, notes } = await runToSuccess(invocation, {
    operation: 'add-model',
    repository: options.imageRepository,
    credentials: await credentialsOf(options, invocation.interrupted),
    skipPush: !options.push,
    storageClass: options.storageClass,
    ref: { target: targetOf(options), model },
  });
  const words = result?.changed
    ? `The model "${model}" is ready.`
    : `The model "${model}" is already there. Nothing was changed.`;
  invocation.output.succeed({ ...result, notes }, words);
}
