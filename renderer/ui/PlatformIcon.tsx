import {
  Blocks,
  Boxes,
  Cloud,
  CloudSun,
  Cpu,
  Globe,
  HardDrive,
  Laptop,
  Network,
  Puzzle,
  Server,
  SquareTerminal,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Tile } from './Tile.tsx';

// Plain pictures, since the clouds' logos are their owners' trademarks.
const ICONS = new Map<string | undefined, LucideIcon>([
  [undefined, Boxes],
  ['local', Laptop],
  ['ssh', SquareTerminal],
  ['aws', Cloud],
  ['azure', CloudSun],
  ['gcp', Globe],
  ['openstack', Blocks],
  ['vsphere', Server],
  ['powervs', Cpu],
  ['ibmcloud', Network],
  ['nutanix', HardDrive],
]);

export function PlatformIcon({ platform }: { platform: string | undefined }): ReactNode {
  return <Tile icon={ICONS.get(platform) ?? Puzzle} />;
}
