// The system's Secrets, less the cloud's credentials, in a file of their own. etcd's key can be lost with a password
// or a keychain. The cluster's CA must not be lost with it, or the cluster could never be scaled or moved again.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { type DataObject, identityOf, type Manifest, SECRET } from '../../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../../shared/node/kube/retry.ts';
import { StoredFormat } from '../../../../shared/node/storage/stored.ts';
import { isKind } from '../view/view.ts';

const CLUSTER_API_SECRET = 'cluster.x-k8s.io/secret';

export interface Secret extends DataObject {
  type?: string;
}

const escrows = new StoredFormat(1, z.object({ secrets: z.array(z.custom<Secret>()) }));

/** A machine's bootstrap data then holds that Secret's contents, as Azure's holds azure.json. */
function takesFilesFromSecrets(manifests: readonly Manifest[]): boolean {
  return manifests.some((manifest) => !isKind(manifest, SECRET) && JSON.stringify(manifest).includes('contentFrom'));
}

/** An earlier release delivered an add-on from it, once. Nothing reads it again. */
function isSpentAddon({ type, metadata }: Secret): boolean {
  return type === 'addons.cluster.x-k8s.io/resource-set' && /-addon(-\d+)?$/.test(metadata.name);
}

export class SecretEscrow {
  readonly #path: string;

  constructor(system: string) {
    this.#path = join(system, 'escrow.json');
  }

  get exists(): boolean {
    return existsSync(this.#path);
  }

  /**
   * Keeps data by the kind of Secret, since a search for today's credentials would miss earlier ones that still work.
   * `isExposing`: the manifests have credentials outside their Secrets.
   */
  write(secrets: readonly Secret[], manifests: readonly Manifest[], isExposing: boolean): Promise<void> {
    const rendered = new Set(manifests.map(identityOf));
    const bootsWithCredentials = isExposing || takesFilesFromSecrets(manifests);
    function dataOf(secret: Secret): Secret['data'] {
      if (secret.type !== CLUSTER_API_SECRET || rendered.has(identityOf(secret))) return undefined;
      const format = secret.data?.format;
      // Providers go on reading a running machine's bootstrap data, so its keys stay.
      return format && bootsWithCredentials ? { format, value: '' } : secret.data;
    }
    const kept = secrets.map((secret): Secret => {
      const { name, namespace, labels, ownerReferences, finalizers } = secret.metadata;
      const metadata = { name, namespace, labels, ownerReferences, finalizers };
      return { ...SECRET, metadata, type: secret.type, data: dataOf(secret) };
    });
    return escrows.write(this.#path, { secrets: kept });
  }

  /** Into a system that has no Secrets, before its controllers start. Returns the names of those left empty. */
  async restore(kube: Kube, manifests: readonly Manifest[], signal: AbortSignal): Promise<string[]> {
    const { secrets = [] } = (await escrows.read(this.#path)) ?? {};
    const rendered = new Map(manifests.map((manifest) => [identityOf(manifest), manifest]));
    const emptied: string[] = [];
    for (const secret of secrets) {
      const given = rendered.get(identityOf(secret));
      if (!given && isSpentAddon(secret)) continue;
      if (!given && (!secret.data || secret.data.value === '')) emptied.push(secret.metadata.name);
      // Other types have keys that the API server insists on.
      if (!given && !secret.data && secret.type !== 'Opaque') continue;
      const metadata = { ...given?.metadata, ...secret.metadata };
      await retryTransient(() => kube.put({ ...secret, ...given, metadata }, signal), signal);
    }
    return emptied;
  }
}
