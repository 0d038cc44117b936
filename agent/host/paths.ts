import { join } from 'node:path';
import { applicationTag, unitTag } from '../../shared/common/models/names.ts';

export function applicationDir(dataDir: string, application: string): string {
  return join(dataDir, 'agents', applicationTag(application));
}

export function unitPaths(dataDir: string, unit: string): Record<'dir' | 'charm' | 'tools' | 'socket', string> {
  const dir = join(dataDir, 'agents', unitTag(unit));
  return {
    dir,
    charm: join(dir, 'charm'),
    tools: join(dataDir, 'tools', unitTag(unit)),
    socket: `@${dir}/agent.socket`,
  };
}
