// The one registry that guests can reach. It answers for every registry, and makes each image when it is first pulled.
import http from 'node:http';
import type { AssembledImage, ImageBlob } from '../../../electron/engine/components/install/oci-archive.ts';

/** Given an image's full name, such as `registry.k8s.io/kube-proxy:v1.34.3`. */
export type ImageSource = (name: string) => Promise<AssembledImage | undefined>;

export function createRegistry(source: ImageSource) {
  const images = new Map<string, ReturnType<ImageSource>>();
  const blobs = new Map<string, ImageBlob>();

  async function find({ pathname, searchParams }: URL) {
    const [, repository, wanted] = /^\/v2\/(.+)\/(?:manifests|blobs)\/(.+)$/.exec(pathname) ?? [];
    if (!wanted || wanted.startsWith('sha256:')) return blobs.get(wanted);
    const name = `${searchParams.get('ns')}/${repository}:${wanted}`;
    if (!images.has(name)) images.set(name, source(name));
    const image = await images.get(name);
    for (const blob of image ? [image.manifest, ...image.parts] : []) blobs.set(blob.digest, blob);
    return image?.manifest;
  }

  async function answer(request: http.IncomingMessage, response: http.ServerResponse) {
    const blob = await find(new URL(request.url!, 'http://registry'));
    if (!blob) return void response.writeHead(404).end();
    const headers = {
      'content-type': blob.mediaType,
      'content-length': blob.size,
      'docker-content-digest': blob.digest,
    };
    response.writeHead(200, headers).end(request.method === 'HEAD' ? undefined : await blob.read());
  }
  return http.createServer((request, response) => {
    answer(request, response).catch((error) => (console.error(error), response.destroy()));
  });
}
