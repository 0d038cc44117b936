// Takes a half-joined control plane out of etcd, through another member's pod as Cluster API does.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { duplexPair } from 'node:stream';
import { json } from 'node:stream/consumers';
import { connect } from 'node:tls';
import { messageOf, SlipwayError } from '../../shared/common/errors.ts';
import type { Kube } from '../../shared/node/kube/client.ts';
import { isTrue, NODE, POD, reference, type WithConditions } from '../../shared/node/kube/objects.ts';
import { forwardConnection } from '../../shared/node/kube/pods/port-forward.ts';
import { issue } from '../../electron/engine/system/certificates.ts';
import { authorityOf, type ClusterScope, workloadClient } from './objects.ts';

const NAMESPACE = 'kube-system';
const CLIENT_PORT = 2379;
const LIMIT_MS = 30_000;

type EtcdPod = WithConditions & { status?: { hostIP?: string } };
type Tls = { ca: string; cert: string; key: string };

interface Reply {
  members?: { ID: string; peerURLs?: string[] }[];
  message?: string;
}

async function callEtcd(
  kube: Kube,
  pod: string,
  tls: Tls,
  method: string,
  body: object,
  signal: AbortSignal,
): Promise<Reply> {
  const [near, far] = duplexPair();
  const socket = connect({ socket: near, host: '127.0.0.1', ...tls });
  forwardConnection(kube, { namespace: NAMESPACE, pod, port: CLIENT_PORT }, far, {
    onAnswer: () => undefined,
    signal,
  }).catch((error: Error) => socket.destroy(error));
  try {
    const sent = request({
      createConnection: () => socket,
      method: 'POST',
      path: `/v3/cluster/member/${method}`,
      signal,
    });
    const [response] = (await once(sent.end(JSON.stringify(body)), 'response')) as [IncomingMessage];
    const reply = (await json(response)) as Reply;
    if (response.statusCode !== 200) throw new Error(reply.message ?? `It answered ${response.statusCode}.`);
    return reply;
  } finally {
    socket.destroy();
    far.destroy();
  }
}

/** Does nothing to etcd if no member has that address. With `node`, that Node goes too, so that its name can join again. */
export async function removeEtcdMember(scope: ClusterScope, address: string, node?: string): Promise<void> {
  const signal = AbortSignal.any([scope.signal, AbortSignal.timeout(LIMIT_MS)]);
  try {
    const kube = await workloadClient(scope);
    const { items } = await kube.list<EtcdPod>({ ...POD, labelSelector: 'component=etcd' }, NAMESPACE, signal);
    const peer = items.find((pod) => isTrue(pod, 'Ready') && pod.status?.hostIP !== address)?.metadata.name;
    if (!peer) throw new Error('No other member is ready.');
    const ca = await authorityOf(scope, 'etcd');
    const tls = { ca: ca.cert, ...(await issue(ca, { name: 'ssh-provider' })) };
    const { members = [] } = await callEtcd(kube, peer, tls, 'list', {}, signal);
    const member = members.find(({ peerURLs = [] }) => peerURLs.some((url) => URL.parse(url)?.hostname === address));
    if (member) await callEtcd(kube, peer, tls, 'remove', { ID: member.ID }, signal);
    if (node) await kube.delete(reference(NODE, node), signal);
  } catch (error) {
    throw new SlipwayError('etcd-failed', `Could not take ${address} out of etcd: ${messageOf(error)}`, {
      remedy: 'Check that the other control planes are up and can reach each other.',
    });
  }
}
