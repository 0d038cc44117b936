// How the controllers sign in. The provider passes the same identity on to Azure Service Operator.
import type { Answers } from '../../../../shared/common/answers.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { type Kind, type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import { WITH_CERTIFICATE } from './questions.ts';

export const IDENTITY: Kind = { apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta1', kind: 'AzureClusterIdentity' };

export function identityName({ name, variables }: Answers): string {
  return variables.CLUSTER_IDENTITY_NAME || `${name}-identity`;
}

export function identitySecretName(answers: Answers): string {
  return `${identityName(answers)}-secret`;
}

async function proofOf({ variables }: Answers): Promise<Record<string, string>> {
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
        type: variables.CLUSTER_IDENTITY_TYPE,
        tenantID: variables.AZURE_TENANT_ID,
        clientID: variables.AZURE_CLIENT_ID,
        clientSecret: secret,
        allowedNamespaces: { list: [CLUSTER_NAMESPACE] },
      },
    },
  ];
}
