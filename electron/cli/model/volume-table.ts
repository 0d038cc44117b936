import type { VolumeView } from '../../../shared/common/models/views.ts';
import { table } from '../terminal/table.ts';

export function volumeTable(volumes: readonly VolumeView[]): string {
  const rows = volumes.map(({ claim, unit, storage, size, storageClass, bound, kept }) => [
    ...[claim, unit, storage, size, storageClass],
    kept ? 'kept' : bound ? 'attached' : 'pending',
  ]);
  return table(['VOLUME', 'UNIT', 'STORAGE', 'SIZE', 'CLASS', 'STATE'], rows);
}
