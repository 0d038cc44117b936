// Kubernetes always pulls a `:latest` image, even one that the node holds. For names under `localhost/`,
// this read-only registry answers that pull from containerd's own store.
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { LOOPBACK } from '../../../shared/node/process/ports.ts';
import { IN_NODE, REGISTRY_PORT } from '../../../electron/engine/platforms/local/supervisor-plan.ts';
import { ctr } from './images.ts';

const ROUTE = /^\/v2\/([a-z\d._/-]+)\/(manifests|blobs)\/(?:sha256:([a-f\d]{64})|(\w[\w.-]*))(?:\?|$)/;

async function digestOf(image: string, signal: AbortSignal): Promise<string | undefined> {
  const rows = await ctr(['images', 'list', `name=="${image}"`], signal);
  return rows.map((row) => /\ssha256:([a-f\d]{64})\s/.exec(row)?.[1]).find(Boolean);
}

async function mediaTypeOf(path: string): Promise<string> {
  const { mediaType, manifests } = JSON.parse(await readFile(path, 'utf8')) as {
    mediaType?: string;
    manifests?: unknown;
  };
  return mediaType ?? `application/vnd.oci.image.${manifests ? 'index' : 'manifest'}.v1+json`;
}

async function answer(request: IncomingMessage, response: ServerResponse, signal: AbortSignal): Promise<void> {
  const [, repository, kind, given, tag] = ROUTE.exec(request.url ?? '') ?? [];
  const digest = tag ? await digestOf(`localhost/${repository}:${tag}`, signal) : given;
  if (!digest || (request.method !== 'GET' && request.method !== 'HEAD')) return void response.writeHead(404).end();
  const path = `${IN_NODE.containerdRoot}/io.containerd.content.v1.content/blobs/sha256/${digest}`;
  response.writeHead(200, {
    'content-length': (await stat(path)).size,
    'content-type': kind === 'manifests' ? await mediaTypeOf(path) : 'application/octet-stream',
    'docker-content-digest': `sha256:${digest}`,
  });
  if (request.method === 'HEAD') response.end();
  else await pipeline(createReadStream(path), response);
}

export async function serveLoadedImages(signal: AbortSignal): Promise<void> {
  const server = createServer((request, response) => {
    answer(request, response, signal).catch(() =>
      response.headersSent ? response.destroy() : response.writeHead(404).end(),
    );
  });
  await once(server.listen(REGISTRY_PORT, LOOPBACK), 'listening');
}
