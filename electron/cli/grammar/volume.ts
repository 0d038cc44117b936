// The grammar of `slipway volume`.
import type { Command } from 'commander';
import type { Invocation } from '../invocation.ts';
import { withModel } from './target.ts';

export function registerVolumeCommands(program: Command, call: () => Invocation): void {
  const volume = program.command('volume').description("list a model's volumes, and destroy those that were kept");
  withModel(volume.command('list').description("list the volumes of a model's applications, kept ones too")).action(
    async (options) => (await import('../model/volumes.ts')).list(call(), options),
  );
  withModel(volume.command('remove').description('destroy a kept volume, with its data'))
    .argument('<volume>', "the volume's name, as `volume list` shows it")
    .action(async (name, options) => (await import('../model/volumes.ts')).remove(call(), name, options));
}
