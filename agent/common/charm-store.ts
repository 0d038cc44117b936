import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { messageOf, SlipwayError } from '../../shared/common/errors.ts';
import { LOGIN_HEADER } from '../../shared/node/juju/agent-conf.ts';
import type { AgentConf } from './agent-conf.ts';

const SILENCE_LIMIT_MS = 15_000;

/** A charm's archive from the model operator. The caller checks its hash. */
export async function openCharmDownload(conf: AgentConf, sha256: string, signal: AbortSignal): Promise<Readable> {
  const failed = (why: string): SlipwayError =>
    new SlipwayError('charm-download-failed', `Cannot download the charm from ${conf.modelOperatorAddress}: ${why}`, {
      remedy: 'Check that the model operator is running. If it has lost the archive, refresh the application.',
    });
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const headers = { [LOGIN_HEADER]: `${conf.tag}:${conf.password}` };
    const options = { ca: conf.caCert, headers, signal, agent: false, timeout: SILENCE_LIMIT_MS };
    const sent = https.get(`https://${conf.modelOperatorAddress}/charms/${sha256}`, options, resolve);
    sent.on('timeout', () => sent.destroy(new Error('it stopped answering')));
    sent.on('error', (error) => reject(signal.aborted ? signal.reason : failed(messageOf(error))));
  });
  if (response.statusCode === 200) return response;
  throw failed((await text(response)).trim());
}
