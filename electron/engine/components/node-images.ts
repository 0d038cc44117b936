import { readFile } from 'node:fs/promises';
import { componentFile } from './index.ts';
import { compressedLayer, type ImageBlob } from './install/oci-archive.ts';

/** BusyBox, glibc, iptables, ipset and conntrack. Every image for hosts stands on it, so a host unpacks it once. */
export async function networkToolsLayer(signal: AbortSignal): Promise<ImageBlob> {
  return compressedLayer(await readFile(await componentFile('node-tools', 'network-tools.tar', signal)));
}
