// Cluster API renews its kubeconfig only in the second half of its year, so a renewal issues the certificate itself.
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { kubeconfigSecretName } from '../../../../../shared/node/kube/cluster-api.ts';
import {
  base64,
  type DataObject,
  reference,
  SECRET,
  secretData,
  textIn,
} from '../../../../../shared/node/kube/objects.ts';
import { manifestsIn } from '../../../../../shared/node/yaml/read.ts';
import { toKubeYaml } from '../../../../../shared/node/yaml/write.ts';
import { issue, type KeyPair } from '../../../system/certificates.ts';
import { CERTIFICATE_DAYS } from '../../certificates.ts';
import type { ManagementCluster } from '../../session/management.ts';
import type { ClusterSession } from '../../session/session.ts';

/** As Cluster API names it. */
const ADMINISTRATOR = { name: 'kubernetes-admin', group: 'system:masters', days: CERTIFICATE_DAYS };

export async function authorityOf(management: ManagementCluster): Promise<KeyPair> {
  const { name, namespace } = management.cluster.metadata;
  const secret = await management.retryTransient('the cluster’s certificate authority', (signal) =>
    management.client.find<DataObject>(reference(SECRET, `${name}-ca`, namespace), signal),
  );
  const [cert, key] = [textIn(secret, 'tls.crt'), textIn(secret, 'tls.key')];
  if (cert && key) return { cert, key };
  throw new SlipwayError('unsupported', `The Secret ${name}-ca does not hold the key of the cluster’s authority.`, {
    remedy: 'Have whoever holds that key issue the certificates. Nothing was changed.',
  });
}

/** In Cluster API's Secret, and in the saved file. */
export async function renewKubeconfig(session: ClusterSession): Promise<void> {
  const { management } = session;
  const { name, namespace } = management.cluster.metadata;
  const { cert, key } = await issue(await authorityOf(management), ADMINISTRATOR);
  const [before] = manifestsIn(await management.kubeconfig()) as [{ users: { name: string }[] }];
  const user = { 'client-certificate-data': base64(cert), 'client-key-data': base64(key) };
  const value = toKubeYaml({ ...before, users: before.users.map((one) => ({ name: one.name, user })) });
  const secret = reference(SECRET, kubeconfigSecretName(name), namespace);
  await management.retryTransient('the new kubeconfig to be accepted', (signal) =>
    management.client.patch(secret, { data: secretData({ value }) }, '', signal),
  );
  await session.saveKubeconfig();
}
