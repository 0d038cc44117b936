// The system's Secrets, less the cloud's credentials, in a file of their own. etcd's key can be lost with a password
// or a keychain. The cluster's CA must not be lost with it, or the cluster could never be scaled or moved again.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Redact } from '../../answers/mask.ts';
import type { Kube } from '../../kube/client.ts';
import { type DataObject, identityOf, type Manifest, SECRET, secretData, textIn } from '../../kube/objects.ts';
import { patiently } from '../../kube/retry.ts';
import { StoredFormat } from '../../storage/stored.ts';

const CLUSTER_API_SECRET = 'cluster.x-k8s.io/secret';

export interface Secret extends DataObject {
  type?: string;
}

const escrows = new StoredFormat(1, z.object({ secrets: z.array(z.custom<Secret>()) }));

export class SecretEscrow {
  readonly #path: string;

  constructor(system: string) {
    this.#path = join(system, 'escrow.json');
  }

  get exists(): boolean {
    return existsSync(this.#path);
  }

  /** `rendered` are the Secrets that the answers give again at each run. */
  write(secrets: readonly Secret[], rendered: readonly Manifest[], redact: Redact): Promise<void> {
    const fromAnswers = new Set(rendered.map(identityOf));
    const kept = secrets.map((secret): Secret => {
      const { name, namespace, labels, ownerReferences, finalizers } = secret.metadata;
      const isClusterApis = secret.type === CLUSTER_API_SECRET && !fromAnswers.has(identityOf(secret));
      return {
        ...SECRET,
        metadata: { name, namespace, labels, ownerReferences, finalizers },
        type: secret.type,
        data: isClusterApis ? withoutCredentials(secret, redact) : undefined,
      };
    });
    return escrows.write(this.#path, { secrets: kept });
  }

  /** Into a system that has no Secrets, before its controllers start. Returns the names of those left without data. */
  async restore(kube: Kube, rendered: readonly Manifest[], signal: AbortSignal): Promise<string[]> {
    const { secrets = [] } = (await escrows.read(this.#path)) ?? {};
    const fromAnswers = new Map(rendered.map((secret) => [identityOf(secret), secret]));
    const emptied: string[] = [];
    for (const secret of secrets) {
      const given = fromAnswers.get(identityOf(secret));
      if (!given && !secret.data) emptied.push(secret.metadata.name);
      // Other types have keys that the API server insists on.
      if (!given && !secret.data && secret.type !== 'Opaque') continue;
      const metadata = { ...given?.metadata, ...secret.metadata };
      await patiently(() => kube.put({ ...secret, ...given, metadata }, signal), signal);
    }
    return emptied;
  }
}

/** Of Cluster API's own Secrets, only a machine's bootstrap data can hold credentials, as Azure's does. */
function withoutCredentials(secret: Secret, redact: Redact): Secret['data'] {
  const bootstrapData = secret.data?.format && textIn(secret, 'value');
  return bootstrapData ? { ...secret.data, ...secretData({ value: redact(bootstrapData) }) } : secret.data;
}
