// The two flags that say what becomes of volumes, wherever they would go.
import { type Command, Option } from 'commander';

export interface StorageOptions {
  keepStorage?: boolean;
  destroyStorage?: boolean;
}

/** `volumes` completes "keep …", as in `its volumes`. `isKept`: that is what happens with neither flag. */
export function withStorageChoice(command: Command, volumes: string, { isKept = false } = {}): Command {
  return command
    .addOption(
      new Option('--keep-storage', `keep ${volumes}${isKept ? ' (the default)' : ''}`).conflicts('destroyStorage'),
    )
    .option('--destroy-storage', `destroy ${volumes}, with their data`);
}
