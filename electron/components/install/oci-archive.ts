// Writes container images with no container engine. The same input always gives the same bytes.
import { writeFile } from 'node:fs/promises';
import { Header, Pax, type HeaderData } from 'tar';
import { sha256 } from '../hash.ts';
import { GO_ARCH } from './tools.ts';

/** Paths have no leading slash. Everything belongs to root. */
export type LayerEntry =
  | { type: 'folder'; path: string; mode?: number }
  | { type: 'file'; path: string; mode?: number; contents: Uint8Array | string }
  | { type: 'link'; path: string; target: string };

export interface Image {
  name: string;
  layers: readonly (readonly LayerEntry[])[];
  config: { Entrypoint?: string[]; Cmd?: string[]; Env?: string[]; WorkingDir?: string; User?: string };
}

interface Descriptor {
  mediaType: string;
  digest: string;
  size: number;
}

const BLOCK = 512;
const MEDIA_TYPE = 'application/vnd.oci.image';
const PLATFORM = { architecture: GO_ARCH, os: 'linux' };

/** Writes an OCI archive for `ctr images import`. Layers are not compressed, which makes the import fast. */
export async function writeOciArchive(path: string, images: readonly Image[]): Promise<void> {
  const blobs = new Map<string, Buffer>();
  const store = (kind: string, contents: Buffer): Descriptor => {
    const hash = sha256(contents);
    blobs.set(hash, contents);
    return { mediaType: `${MEDIA_TYPE}.${kind}`, digest: `sha256:${hash}`, size: contents.length };
  };

  const manifests = images.map((image) => {
    const layers = image.layers.map((entries) => store('layer.v1.tar', tarOf(entries)));
    const rootfs = { type: 'layers', diff_ids: layers.map((layer) => layer.digest) };
    const config = store('config.v1+json', jsonOf({ ...PLATFORM, config: image.config, rootfs }));
    const manifest = { schemaVersion: 2, mediaType: `${MEDIA_TYPE}.manifest.v1+json`, config, layers };
    const annotations = {
      'io.containerd.image.name': image.name,
      'org.opencontainers.image.ref.name': image.name,
    };
    return { ...store('manifest.v1+json', jsonOf(manifest)), platform: PLATFORM, annotations };
  });

  const index = { schemaVersion: 2, mediaType: `${MEDIA_TYPE}.index.v1+json`, manifests };
  const archive = tarOf([
    { type: 'file', path: 'oci-layout', contents: jsonOf({ imageLayoutVersion: '1.0.0' }) },
    { type: 'file', path: 'index.json', contents: jsonOf(index) },
    { type: 'folder', path: 'blobs' },
    { type: 'folder', path: 'blobs/sha256' },
    ...[...blobs].map(([hash, contents]): LayerEntry => ({ type: 'file', path: `blobs/sha256/${hash}`, contents })),
  ]);
  await writeFile(path, archive);
}

function jsonOf(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

function tarOf(entries: readonly LayerEntry[]): Buffer {
  return Buffer.concat([...entries.flatMap(blocksOf), Buffer.alloc(2 * BLOCK)]);
}

function blocksOf(entry: LayerEntry): Uint8Array[] {
  if (entry.type === 'folder')
    return headerOf({ type: 'Directory', path: `${entry.path}/`, mode: entry.mode ?? 0o755 });
  if (entry.type === 'link')
    return headerOf({ type: 'SymbolicLink', path: entry.path, linkpath: entry.target, mode: 0o777 });
  const contents = typeof entry.contents === 'string' ? Buffer.from(entry.contents) : entry.contents;
  const padding = Buffer.alloc((BLOCK - (contents.length % BLOCK)) % BLOCK);
  return [
    ...headerOf({ type: 'File', path: entry.path, mode: entry.mode ?? 0o644, size: contents.length }),
    contents,
    padding,
  ];
}

function headerOf(fields: HeaderData): Uint8Array[] {
  const block = Buffer.alloc(BLOCK);
  const overflows = new Header({ size: 0, uid: 0, gid: 0, mtime: new Date(0), ...fields }).encode(block);
  return overflows ? [new Pax({ path: fields.path, linkpath: fields.linkpath }).encode(), block] : [block];
}
