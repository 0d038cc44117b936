// vcsim drops the extraConfig that a clone is asked for, and with it the user data. So this notes it on the way there.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { XMLParser } from 'fast-xml-parser';
import { child, children, textOf, type Xml } from '../../../electron/engine/platforms/vsphere/session.ts';
import { createCa, issue } from '../../../electron/engine/system/certificates.ts';
import { portOf } from '../../../shared/node/process/ports.ts';

const parser = new XMLParser({ removeNSPrefix: true, parseTagValue: false });

export const optionsIn = (options: Xml[]) =>
  Object.fromEntries(options.map((one) => [textOf(child(one, 'key')), textOf(child(one, 'value'))]));

export async function startCloneRecorder(host: string, vcsim: string) {
  /** By the new VM's name. */
  const clones = new Map<string, { templateId: string; extraConfig: Record<string, string> }>();
  async function relay(request: http.IncomingMessage, response: http.ServerResponse) {
    const { method, headers, url } = request;
    const body = await buffer(request);
    const clone = body.includes('<CloneVM_Task') && child(parser.parse(body), 'Envelope', 'Body', 'CloneVM_Task');
    if (clone) {
      const extraConfig = optionsIn(children(child(clone, 'spec', 'config'), 'extraConfig'));
      clones.set(textOf(child(clone, 'name')), { templateId: textOf(child(clone, '_this')), extraConfig });
    }
    const onward = https.request(`https://${vcsim}${url}`, { method, headers, rejectUnauthorized: false }).end(body);
    const [answer] = (await once(onward, 'response')) as [http.IncomingMessage];
    response.writeHead(answer.statusCode!, answer.headers).end(await buffer(answer));
  }
  const pair = await issue(await createCa('Test authority'), { name: 'vcenter', hosts: [host] });
  const server = https.createServer({ ...pair, keepAliveTimeout: 0 }, (request, response) => {
    relay(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, host), 'listening');
  return {
    clones,
    variables: {
      VSPHERE_SERVER: `${host}:${portOf(server)}`,
      VSPHERE_TLS_THUMBPRINT: new X509Certificate(pair.cert).fingerprint256,
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
