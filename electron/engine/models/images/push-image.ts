import type { AssembledImage, ImageBlob } from '../../components/install/oci-archive.ts';
import type { RegistryCredentials } from '../../../../shared/node/kube/pull-secret.ts';
import type { ImageContext } from '../../platforms/node-images.ts';
import { Registry } from './registry.ts';

/** Sends only what the repository lacks. The tag moves last, so a failed push leaves the tag as it was. */
export async function pushImage(
  { name, manifest, parts }: AssembledImage,
  credentials: RegistryCredentials | undefined,
  { signal, waitingFor, note }: ImageContext,
): Promise<void> {
  const tagAt = name.lastIndexOf(':');
  const registry = new Registry(name.slice(0, tagAt), credentials, signal);
  const tagged = `manifests/${name.slice(tagAt + 1)}`;

  waitingFor(`${registry.host} to answer`);
  const existing = await registry.send('HEAD', tagged, [200, 404], { headers: { accept: manifest.mediaType } });
  if (existing.headers['docker-content-digest'] === manifest.digest) return;

  for (const [index, part] of parts.entries()) {
    const megabytes = Math.ceil(part.size / 1e6);
    waitingFor(`${registry.host} to take part ${index + 1} of ${parts.length} of ${name} (${megabytes} MB)`);
    await pushBlob(registry, part);
  }
  const headers = { 'content-type': manifest.mediaType };
  await registry.send('PUT', tagged, [201], { headers, body: await manifest.read() });
  note(existing.status === 200 ? `Replaced ${name}. A node that holds the old one keeps it.` : `Pushed ${name}.`);
}

async function pushBlob(registry: Registry, blob: ImageBlob): Promise<void> {
  // A redirect also means that the registry has the blob: it points to where the blob is stored.
  const { status } = await registry.send('HEAD', `blobs/${blob.digest}`, [200, 302, 307, 404]);
  if (status !== 404) return;
  const body = await blob.read();
  const opened = await registry.send('POST', 'blobs/uploads/', [202]);
  const upload = new URL(opened.headers.location ?? '', opened.url);
  upload.search += `${upload.search ? '&' : ''}digest=${blob.digest}`;
  await registry.send('PUT', upload, [201], { headers: { 'content-type': 'application/octet-stream' }, body });
}
