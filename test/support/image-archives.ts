// Image archives as skopeo writes them, from an OCI layout that holds one image for each of two CPUs.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../electron/engine/components/hash.ts';
import { CPU } from '../../shared/node/os/index.ts';
import { findTool } from '../../shared/node/process/programs.ts';

export const OTHER_CPU = CPU.go === 'arm64' ? 'amd64' : 'arm64';
const TYPE = 'application/vnd.oci.image';

/** `word` tells one image from another: it is the variable WORD of a container, whose command is /busybox. */
export function imageSource(folder: string, word = 'hello') {
  const layout = join(folder, `layout-${word}`);
  mkdirSync(join(layout, 'blobs/sha256'), { recursive: true });
  function blob(type: string, content: object) {
    const mediaType = `${TYPE}.${type}`;
    const bytes = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify({ mediaType, ...content }));
    writeFileSync(join(layout, 'blobs/sha256', sha256(bytes)), bytes);
    return { mediaType, digest: `sha256:${sha256(bytes)}`, size: bytes.length };
  }
  writeFileSync(join(layout, 'busybox'), readFileSync(findTool('busybox')!), { mode: 0o755 });
  const layer = blob('layer.v1.tar', execFileSync('tar', ['-c', '-C', layout, 'busybox'], { maxBuffer: 2 ** 26 }));
  const manifests = [CPU.go, OTHER_CPU].map((architecture) => {
    const platform = { os: 'linux', architecture };
    const rootfs = { type: 'layers', diff_ids: [layer.digest] };
    const config = blob('config.v1+json', { ...platform, rootfs, config: { Env: [`WORD=${word}`] } });
    return { ...blob('manifest.v1+json', { schemaVersion: 2, config, layers: [layer] }), platform };
  });
  const index = blob('index.v1+json', { schemaVersion: 2, manifests });
  writeFileSync(join(layout, 'index.json'), JSON.stringify({ schemaVersion: 2, manifests: [index] }));
  writeFileSync(join(layout, 'oci-layout'), '{"imageLayoutVersion":"1.0.0"}');

  let count = 0;
  /** `cpu` may be `all`. */
  return (transport: 'oci-archive' | 'docker-archive', name: string, cpu: string = CPU.go) => {
    const path = join(folder, `${word}-${count++}.tar`);
    const choice = cpu === 'all' ? '--all' : `--override-arch=${cpu}`;
    const target = `${transport}:${path}${name && `:${name}`}`;
    execFileSync('skopeo', ['copy', '--quiet', '--insecure-policy', choice, `oci:${layout}`, target]);
    return path;
  };
}
