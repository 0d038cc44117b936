// Neither controller can use `az`, but both can ask App Service for a managed identity's token. So for the length of a
// run Slipway answers that request, on loopback and only to the holder of a password that the controller alone is given.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Answers } from '../../../../shared/common/answers.ts';
import { toFailure } from '../../../../shared/common/errors.ts';
import type { Environment } from '../../../../shared/node/process/environment.ts';
import { LOOPBACK } from '../../../../shared/node/process/ports.ts';
import { environmentOf } from './environments.ts';
import { loginToken } from './login-token.ts';

export async function serveLogin(answers: Answers, signal: AbortSignal): Promise<Environment> {
  const password = Buffer.from(randomBytes(32).toString('hex'));
  const { audience: resource } = environmentOf(answers.variables);

  async function replyTo({ headers }: IncomingMessage): Promise<[status: number, body: object]> {
    const given = Buffer.from(String(headers['x-identity-header']));
    if (given.length !== password.length || !timingSafeEqual(given, password)) return [401, {}];
    try {
      const { token, expires } = await loginToken(answers, signal);
      const seconds = String(Math.floor(expires.getTime() / 1000));
      return [200, { access_token: token, expires_on: seconds, resource, token_type: 'Bearer' }];
    } catch (error) {
      // The controller puts this into its own error, which the run shows.
      const { message, remedy } = toFailure(error);
      return [400, { message: `${message} ${remedy}` }];
    }
  }

  const server = createServer((request, response) => {
    void replyTo(request).then(([status, body]) =>
      response.writeHead(status, { 'content-type': 'application/json', connection: 'close' }).end(JSON.stringify(body)),
    );
  });
  await once(server.unref().listen({ host: LOOPBACK, port: 0, signal }), 'listening', { signal });
  const { port } = server.address() as AddressInfo;
  return { IDENTITY_ENDPOINT: `http://${LOOPBACK}:${port}/token`, IDENTITY_HEADER: password.toString() };
}
