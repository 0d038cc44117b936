// How the controllers sign in. The provider passes the same identity on to Azure Service Operator.
import type { Answers } from '../../../../shared/common/answers.ts';
import { ignoreStatus, type Kube } from '../../../../shared/node/kube/client.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import {
  type Kind,
  type KubeObject,
  type Manifest,
  reference,
  SECRET,
  secretData,
} from '../../../../shared/node/kube/objects.ts';
import { usesLogin, WITH_CERTIFICATE, WITH_SECRET } from './questions.ts';

export const IDENTITY: Kind = { apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta1', kind: 'AzureClusterIdentity' };

/** The Azure CLI's own application, to which a login's tokens are issued. */
const CLI_CLIENT_ID = '04b07795-8ddb-461a-bbee-02f9e1bf7b46';

/** The controllers know no `az`, so its login reaches them as a managed identity: see `token-server.ts`. */
export function identityType(answers: Answers): string {
  return usesLogin(answers) ? 'UserAssignedMSI' : (answers.variables.CLUSTER_IDENTITY_TYPE ?? WITH_SECRET);
}

export function clientIdOf(answers: Answers): string {
  return usesLogin(answers) ? CLI_CLIENT_ID : (answers.variables.AZURE_CLIENT_ID ?? '');
}

export function identityName({ name, variables }: Answers): string {
  return variables.CLUSTER_IDENTITY_NAME || `${name}-identity`;
}

export function identitySecretName(answers: Answers): string {
  return `${identityName(answers)}-secret`;
}

async function proofOf({ variables }: Answers): Promise<Record<string, string>> {
  // With a login it is empty, which also wipes the secret of an earlier sign-in.
  if (variables.CLUSTER_IDENTITY_TYPE !== WITH_CERTIFICATE)
    return { clientSecret: variables.AZURE_CLIENT_SECRET ?? '' };
  const { pemOf, readCertificate } = await import('./certificate.ts');
  const pem = pemOf(await readCertificate(variables));
  // The provider reads the first key, and gives Azure Service Operator the second.
  return { clientSecret: pem, certificate: pem };
}

export async function identityObjects(answers: Answers): Promise<Manifest[]> {
  const { variables } = answers;
  const secret = { name: identitySecretName(answers), namespace: CLUSTER_NAMESPACE };
  // Nothing owns either, so a move would leave them behind without this.
  const labels = { 'clusterctl.cluster.x-k8s.io/move-hierarchy': 'true' };
  return [
    { ...SECRET, metadata: { ...secret, labels }, data: secretData(await proofOf(answers)) },
    {
      ...IDENTITY,
      metadata: { name: identityName(answers), namespace: CLUSTER_NAMESPACE, labels },
      spec: {
        type: identityType(answers),
        tenantID: variables.AZURE_TENANT_ID,
        clientID: clientIdOf(answers),
        clientSecret: secret,
        allowedNamespaces: { list: [CLUSTER_NAMESPACE] },
      },
    },
  ];
}

/** An identity's type cannot be changed, so one of an earlier way of signing in must go before the new one is applied. */
export async function removeStaleIdentity(kube: Kube, answers: Answers, signal: AbortSignal): Promise<void> {
  const ref = reference(IDENTITY, identityName(answers), CLUSTER_NAMESPACE);
  const held = await kube.find<KubeObject & { spec: { type: string } }>(ref, signal);
  if (!held || held.spec.type === identityType(answers)) return;
  // Once it is being deleted, the provider cannot put its finalizer back.
  await kube.delete(ref, signal);
  await kube.patch(ref, { metadata: { finalizers: null } }, '', signal).catch(ignoreStatus(404));
}
