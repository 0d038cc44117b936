import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import { messageOf } from '../../shared/common/errors.ts';
import { agentPassword, LOGIN_HEADER } from '../../shared/node/juju/agent-conf.ts';
import { modelTag } from '../../shared/common/models/names.ts';
import type { Logger } from '../common/log.ts';
import { runningVersion } from '../common/version.ts';
import { serveAdmission } from './admission.ts';
import { pruneArchives, receiveArchive, sendArchive } from './charm-archives.ts';
import { HttpError, sendJson } from './http.ts';
import type { ApplicationOf } from './rbac-mapper.ts';

export interface ModelServer {
  address: { port: number; host?: string };
  cert: string;
  key: string;
  modelUuid: string;
  password: string;
  charmsFolder: string;
  applicationOf: ApplicationOf;
  log: Logger;
}

export const admissionPath = (modelUuid: string): string => `/k8s/admission/${modelUuid}`;

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** The tag of the agent that is calling. */
function caller(request: IncomingMessage, modelPassword: string): string {
  const [tag = '', password = ''] = String(request.headers[LOGIN_HEADER] ?? '').split(':');
  if (timingSafeEqual(digest(password), digest(agentPassword(modelPassword, tag)))) return tag;
  throw new HttpError(403, 'The password is wrong.');
}

async function route(options: ModelServer, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { modelUuid, charmsFolder } = options;
  const [path = ''] = (request.url ?? '').split('?');
  if (path === '/healthz') return sendJson(response, { version: runningVersion() });
  if (path === admissionPath(modelUuid)) return serveAdmission(request, response, options);

  const name = /^\/charms\/([\da-f]{64}|prune)$/.exec(path)?.[1];
  if (!name) throw new HttpError(404, 'There is no such path.');
  const tag = caller(request, options.password);
  if (request.method === 'GET') return sendArchive(charmsFolder, name, response);
  if (tag !== modelTag(modelUuid)) throw new HttpError(403, 'An application may only download.');
  if (request.method === 'POST' && name === 'prune') return pruneArchives(charmsFolder, request, response);
  if (request.method !== 'PUT') throw new HttpError(405, 'An archive is sent with PUT.');
  await receiveArchive(charmsFolder, name, request, response);
  options.log.info(`Stored the charm archive ${name}.`);
}

/** Resolves once the server listens. */
export async function startModelServer(options: ModelServer): Promise<Server> {
  const { cert, key, address, log } = options;
  // No limit for a whole request: a large archive may come over a slow link.
  const server = createServer({ cert, key, requestTimeout: 0 }, (request, response) => {
    route(options, request, response).catch((error: unknown) => {
      if (!(error instanceof HttpError)) log.warn(`${request.method} ${request.url}: ${messageOf(error)}`);
      if (response.headersSent) return void response.destroy();
      request.resume();
      response
        .writeHead(error instanceof HttpError ? error.status : 500, { 'content-type': 'text/plain' })
        .end(messageOf(error));
    });
  });
  // Longer than the API server keeps an idle connection, so that it never sends a review on one that is closing.
  server.keepAliveTimeout = server.timeout = 120_000;
  await once(server.listen(address), 'listening');
  return server;
}
