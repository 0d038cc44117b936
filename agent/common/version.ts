import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_VERSION } from '../../shared/common/models/agent-image.ts';

/** The version of the image that this agent came in, which lies beside its bundle. */
export function runningVersion(): string {
  const file = join(import.meta.dirname, 'version');
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : AGENT_VERSION;
}
