// Preparing and cleaning a host, with the SSHCluster's list of used hosts kept true at every moment.
import { SlipwayError } from '../../shared/common/errors.ts';
import type { PlacedHost } from '../../shared/common/hosts.ts';
import { CLUSTER_NAME_LABEL } from '../../shared/node/kube/cluster-api.ts';
import type { KubeObject } from '../../shared/node/kube/objects.ts';
import { ABANDON_UNREACHABLE, DESTROY_STORAGE, type SSHCluster } from '../../electron/engine/platforms/ssh/crds.ts';
import { isConnectionFailure } from '../../electron/engine/platforms/ssh/host/failures.ts';
import { recordUse } from './claims.ts';
import { type ClusterScope, isAnnotated, ownerOf, type Scope } from './objects.ts';

export function virtualIpOf({ spec }: SSHCluster): string | undefined {
  return spec.virtualIP ? spec.controlPlaneEndpoint?.host : undefined;
}

/** `onStart` is called unless the host is known to be prepared. */
export async function takeIntoUse(
  scope: ClusterScope,
  host: PlacedHost,
  version: string,
  onStart?: () => Promise<void>,
): Promise<void> {
  const { infrastructure, hosts, signal } = scope;
  const { address } = host;
  const preparation = { owner: ownerOf(infrastructure), version, virtualIp: virtualIpOf(infrastructure) };
  const server = hosts.at(host);
  if (server.isPrepared(host, preparation)) return;
  // Only a host that has answered is listed, since a delete waits for those.
  await server.facts(signal);
  await onStart?.();
  let wasAbandoned = false;
  await recordUse(scope, infrastructure, address, (entry) => {
    wasAbandoned = entry?.abandoned === true;
    return entry ?? { address };
  });
  if (wasAbandoned) {
    await server.clean(preparation.owner, true, signal);
    await recordUse(scope, infrastructure, address, () => ({ address }));
  }
  await server.prepare(host, preparation, signal);
}

/** The annotations of `machine` count as well as the cluster's. */
export async function giveBack(
  scope: Scope,
  infrastructure: SSHCluster,
  host: PlacedHost,
  { machine, mayAbandon }: { machine?: KubeObject; mayAbandon?: boolean | undefined },
): Promise<void> {
  const { address } = host;
  const annotated = [infrastructure, ...(machine ? [machine] : [])];
  const server = scope.hosts.at(host);
  try {
    await server.clean(ownerOf(infrastructure), !isAnnotated(DESTROY_STORAGE, ...annotated), scope.signal);
  } catch (error) {
    if (!(error instanceof SlipwayError)) throw error;
    if (mayAbandon || (isConnectionFailure(error) && isAnnotated(ABANDON_UNREACHABLE, ...annotated))) {
      server.ssh.log(`It is left as it is. ${error.message}`);
      return recordUse(scope, infrastructure, address, () => ({ address, abandoned: true }));
    }
    const name = infrastructure.metadata.labels?.[CLUSTER_NAME_LABEL] ?? 'NAME';
    throw new SlipwayError(error.code, `Could not clean a host. ${error.message}`, {
      logTail: error.logTail,
      remedy: `${error.remedy} If the host is gone for good, \`slipway cluster delete ${name} --force\` cleans the others and forgets the cluster.`,
    });
  }
  await recordUse(scope, infrastructure, address, () => undefined);
}
