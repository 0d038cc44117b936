// Which images an archive holds, and for which CPUs. It is read as containerd reads it: as an OCI layout where it has
// one, and otherwise in the older layout of `docker save`.
import { posix } from 'node:path';
import { entries } from 'tar';
import * as z from 'zod/mini';
import { messageOf } from '../../../shared/common/errors.ts';
import { parseJson } from '../../../shared/common/json.ts';

const MIB = 1024 * 1024;
/** Registries take no larger manifest. */
const MAX_DOCUMENT_BYTES = 4 * MIB;
const MAX_TOTAL_BYTES = 64 * MIB;
const MAX_DEPTH = 8;

const Platform = z.object({ os: z.string(), architecture: z.string() });
const Descriptor = z.object({
  digest: z.string(),
  platform: z.nullish(Platform),
  annotations: z.nullish(z.record(z.string(), z.string())),
});
const Index = z.object({ manifests: z.array(Descriptor) });
const Manifest = z.object({ config: z.object({ digest: z.string() }) });
const DockerManifest = z.array(z.object({ Config: z.string(), RepoTags: z.nullish(z.array(z.string())) }));

export type Platform = z.infer<typeof Platform>;

export interface ArchivedImage {
  /** As the archive spells it. */
  name: string;
  /** An OCI layout may give a tag in place of a name. */
  isOnlyTag: boolean;
  /** Those that were saved. An index also lists those that were not. */
  platforms: Platform[];
}

/** Its message completes "Cannot use FILE: …". */
export class UnreadableArchive extends Error {}

/** The small files that look like JSON, by path. Layers are skipped. */
async function documentsIn(tar: AsyncIterable<Uint8Array>): Promise<Map<string, string>> {
  const documents = new Map<string, string>();
  let total = 0;
  for await (const entry of entries(tar, { strict: true })) {
    if (entry.size > MAX_DOCUMENT_BYTES) continue;
    const text = await entry.text();
    if (!/^\s*[[{]/.test(text)) continue;
    total += entry.size + entry.path.length;
    if (total > MAX_TOTAL_BYTES)
      throw new UnreadableArchive(`its manifests are over ${MAX_TOTAL_BYTES / MIB} MiB in all`);
    documents.set(posix.normalize(entry.path), text);
  }
  return documents;
}

/** Only those with a name, since containerd keeps no other. */
export async function imagesIn(tar: AsyncIterable<Uint8Array>): Promise<ArchivedImage[]> {
  const documents = await documentsIn(tar).catch((error: unknown) => {
    if (error instanceof UnreadableArchive) throw error;
    throw new UnreadableArchive(`it is damaged or cut short (${messageOf(error)})`);
  });
  function read<Shape>(path: string, shape: z.ZodMiniType<Shape>): Shape | undefined {
    return shape.safeParse(parseJson(documents.get(posix.normalize(path)))).data;
  }
  function required<Shape>(path: string, shape: z.ZodMiniType<Shape>): Shape {
    const found = read(path, shape);
    if (found) return found;
    throw new UnreadableArchive(`it has no ${path} of at most ${MAX_DOCUMENT_BYTES / MIB} MiB that lists images`);
  }

  if (!documents.has('oci-layout')) {
    return required('manifest.json', DockerManifest).flatMap(({ Config, RepoTags }) => {
      const platforms = [read(Config, Platform) ?? []].flat();
      return (RepoTags ?? []).map((name) => ({ name, isOnlyTag: false, platforms }));
    });
  }

  const blob = (digest: string): string => `blobs/${digest.replace(':', '/')}`;
  /** `seen` keeps an index that lists another many times from multiplying the work. */
  function platformsOf({ digest, platform }: z.infer<typeof Descriptor>, seen: Set<string>, depth = 0): Platform[] {
    if (depth > MAX_DEPTH) throw new UnreadableArchive(`its indexes are nested more than ${MAX_DEPTH} deep`);
    const key = `${digest} ${platform?.os}/${platform?.architecture}`;
    if (seen.has(key)) return [];
    seen.add(key);
    const index = read(blob(digest), Index);
    if (index) return index.manifests.flatMap((one) => platformsOf(one, seen, depth + 1));
    const manifest = read(blob(digest), Manifest);
    const found = manifest && (platform ?? read(blob(manifest.config.digest), Platform));
    // Attestations are filed under unknown/unknown.
    return found?.architecture && found.architecture !== 'unknown' ? [found] : [];
  }
  return required('index.json', Index).manifests.flatMap((descriptor) => {
    const { 'io.containerd.image.name': own, 'org.opencontainers.image.ref.name': ref } = descriptor.annotations ?? {};
    const name = own || ref;
    return name
      ? [{ name, isOnlyTag: !own && !/[/:@]/.test(name), platforms: platformsOf(descriptor, new Set()) }]
      : [];
  });
}
