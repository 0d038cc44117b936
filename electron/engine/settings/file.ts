import { join } from 'node:path';
import { homeFolder } from '../paths/folders.ts';

/** Apart from the store, so that the command line can look for it without loading a schema. */
export function settingsFile(): string {
  return join(homeFolder(), 'settings.json');
}
