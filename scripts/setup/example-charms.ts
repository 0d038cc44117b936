import { toFailure } from '../../shared/common/errors.ts';

/** Only a warning when it fails, since deploying an example tries again. */
export async function setUpExampleCharms(signal: AbortSignal): Promise<void> {
  const { exampleLibraries } = await import('../../electron/engine/models/charms/examples.ts');
  await exampleLibraries(signal).catch((error: unknown) => {
    signal.throwIfAborted();
    const { message, remedy } = toFailure(error);
    console.error(`The example charms are not ready. ${message}\n${remedy}`);
  });
}
