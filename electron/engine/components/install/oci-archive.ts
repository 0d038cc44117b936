// Writes container images with no container engine. The same input always gives the same bytes.
import { writeFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { promisify } from 'node:util';
import { zstdCompress } from 'node:zlib';
import { Header, Pax, type HeaderData } from 'tar';
import { CPU } from '../../../../shared/node/os/index.ts';
import { sha256 } from '../hash.ts';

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

export interface Descriptor {
  mediaType: string;
  digest: string;
  size: number;
}

/** A blob is read only when it is sent, since the destination often has the large ones already. */
export interface ImageBlob extends Descriptor {
  read: () => Promise<Buffer>;
  /** Of a compressed layer: the digest of the plain tar. */
  diffId?: string;
}

export interface AssembledImage {
  name: string;
  manifest: ImageBlob;
  /** Its layers, and last its configuration. */
  parts: ImageBlob[];
}

const BLOCK = 512;
const MEDIA_TYPE = 'application/vnd.oci.image';
const PLATFORM = { architecture: CPU.go, os: 'linux' };
/** Not compressed, which makes an import on this computer fast. */
export const LAYER_TYPE = `${MEDIA_TYPE}.layer.v1.tar`;

export function layerOf(entries: readonly LayerEntry[]): ImageBlob {
  return blobOf(LAYER_TYPE, tarOf(entries));
}

/** For a layer that crosses a network. zstd takes less time to undo than the bytes that it saves take to hash. */
export async function compressedLayer(tar: Buffer): Promise<ImageBlob> {
  const blob = blobOf(`${LAYER_TYPE}+zstd`, await promisify(zstdCompress)(tar, { chunkSize: 1 << 20 }));
  return { ...blob, diffId: `sha256:${sha256(tar)}` };
}

export async function compressedImage({ name, parts }: AssembledImage): Promise<AssembledImage> {
  const layers = await Promise.all(parts.slice(0, -1).map(async (layer) => compressedLayer(await layer.read())));
  const { config } = JSON.parse(String(await parts.at(-1)?.read())) as Pick<Image, 'config'>;
  return assembleImage(name, layers, config);
}

export function assembleImage(name: string, layers: readonly ImageBlob[], settings: Image['config']): AssembledImage {
  const rootfs = { type: 'layers', diff_ids: layers.map((layer) => layer.diffId ?? layer.digest) };
  const config = blobOf(`${MEDIA_TYPE}.config.v1+json`, jsonOf({ ...PLATFORM, config: settings, rootfs }));
  const mediaType = `${MEDIA_TYPE}.manifest.v1+json`;
  const manifest = { schemaVersion: 2, mediaType, config: descriptorOf(config), layers: layers.map(descriptorOf) };
  return { name, manifest: blobOf(mediaType, jsonOf(manifest)), parts: [...layers, config] };
}

/** Writes an OCI archive for `ctr images import`. */
export function writeOciArchive(path: string, images: readonly Image[]): Promise<void> {
  const assembled = images.map(({ name, layers, config }) => assembleImage(name, layers.map(layerOf), config));
  return writeAssembled(path, assembled);
}

/** As `writeOciArchive`, for sending to hosts: the layers are compressed. A layer may also be given ready made. */
export async function writeImages(
  path: string,
  images: readonly (Omit<Image, 'layers'> & { layers: readonly (readonly LayerEntry[] | ImageBlob)[] })[],
): Promise<void> {
  const assembled: AssembledImage[] = [];
  for (const { name, layers, config } of images) {
    const blobs = layers.map(async (layer) => ('digest' in layer ? layer : compressedLayer(tarOf(withFolders(layer)))));
    assembled.push(assembleImage(name, await Promise.all(blobs), config));
  }
  await writeAssembled(path, assembled);
}

/** `held` has the digests of the blobs to leave out, because the importing node already has them. */
export async function writeAssembled(
  path: string,
  images: readonly AssembledImage[],
  held: ReadonlySet<string> = new Set(),
): Promise<void> {
  const manifests = images.map(({ name, manifest }) => ({
    ...descriptorOf(manifest),
    platform: PLATFORM,
    annotations: { 'io.containerd.image.name': name, 'org.opencontainers.image.ref.name': name },
  }));
  const index = { schemaVersion: 2, mediaType: `${MEDIA_TYPE}.index.v1+json`, manifests };
  const blobs = images.flatMap(({ parts, manifest }) => [...parts.filter(({ digest }) => !held.has(digest)), manifest]);
  const opening: LayerEntry[] = [
    { type: 'file', path: 'oci-layout', contents: jsonOf({ imageLayoutVersion: '1.0.0' }) },
    { type: 'file', path: 'index.json', contents: jsonOf(index) },
    { type: 'folder', path: 'blobs' },
    { type: 'folder', path: 'blobs/sha256' },
  ];
  async function* blocks(): AsyncGenerator<Uint8Array> {
    yield* opening.flatMap(blocksOf);
    for (const [digest, { read }] of new Map(blobs.map((blob) => [blob.digest, blob]))) {
      yield* blocksOf({ type: 'file', path: `blobs/${digest.replace(':', '/')}`, contents: await read() });
    }
    yield Buffer.alloc(2 * BLOCK);
  }
  await writeFile(path, blocks());
}

/** Adds, ahead of each entry, the folders above it that are not there yet. */
export function withFolders(entries: readonly LayerEntry[]): LayerEntry[] {
  const all = new Map<string, LayerEntry>();
  const add = (entry: LayerEntry): void => {
    const parent = posix.dirname(entry.path);
    if (parent !== '.' && !all.has(parent)) add({ type: 'folder', path: parent });
    all.set(entry.path, entry);
  };
  entries.forEach(add);
  return [...all.values()];
}

export function tarOf(entries: readonly LayerEntry[]): Buffer {
  return Buffer.concat([...entries.flatMap(blocksOf), Buffer.alloc(2 * BLOCK)]);
}

function blobOf(mediaType: string, contents: Buffer): ImageBlob {
  const digest = `sha256:${sha256(contents)}`;
  return { mediaType, digest, size: contents.length, read: () => Promise.resolve(contents) };
}

function descriptorOf({ mediaType, digest, size }: Descriptor): Descriptor {
  return { mediaType, digest, size };
}

function jsonOf(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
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
