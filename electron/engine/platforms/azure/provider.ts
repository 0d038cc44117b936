import type { Answers } from '../../../../shared/common/answers.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { base64 } from '../../../../shared/node/kube/objects.ts';
import type { Environment } from '../../../../shared/node/process/environment.ts';
import type { ControllerSpec } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import type { Provider } from '../platform.ts';
import { NO_METADATA_HOST } from '../cloud/no-metadata.ts';
import { addons } from './addons.ts';
import { environmentOf } from './environments.ts';
import { identityName, identityObjects, identitySecretName } from './identity.ts';
import { WITH_SECRET } from './questions.ts';
import { plan, template } from './template.ts';

function addresses(answers: Answers | undefined): Environment {
  const { authority, resourceManager, audience } = environmentOf(answers?.variables);
  return {
    AZURE_AUTHORITY_HOST: authority,
    AZURE_RESOURCE_MANAGER_ENDPOINT: resourceManager,
    AZURE_RESOURCE_MANAGER_AUDIENCE: audience,
  };
}

function controllers(answers: Answers | undefined): ControllerSpec[] {
  // A template can ask for a managed identity, which would be this workstation's.
  const env = { ...addresses(answers), MSI_ENDPOINT: `http://${NO_METADATA_HOST}` };
  return [
    { ...managerController('azure'), env },
    {
      ...managerController('aso'),
      args: [
        '--health-addr={{healthAddress}}',
        '--webhook-port={{webhookPort}}',
        '--webhook-cert-dir={{certDir}}',
        '--metrics-addr=0',
        '--crd-management=none',
        '--v=0',
      ],
      // With no subscription here it has no credential of its own, and uses only the one that each resource names.
      env: { ...env, POD_NAMESPACE: 'capz-system' },
    },
  ];
}

export const provider: Provider = {
  controllers: ({ answers }) => Promise.resolve(controllers(answers)),
  credentials: identityObjects,
  template,
  addons,
  plan,
  derivedNames: [
    ...Object.keys(addresses(undefined)),
    'CLUSTER_IDENTITY_NAME',
    'CLUSTER_IDENTITY_TYPE',
    'AZURE_CLUSTER_IDENTITY_SECRET_NAME',
    'AZURE_CLUSTER_IDENTITY_SECRET_NAMESPACE',
    'AZURE_CLIENT_ID_USER_ASSIGNED_IDENTITY',
    'AZURE_SUBSCRIPTION_ID_B64',
  ],
  derivedVariables: (answers) =>
    Promise.resolve({
      ...addresses(answers),
      CLUSTER_IDENTITY_NAME: identityName(answers),
      // Upstream's templates default to a workload identity, which only a pod has.
      CLUSTER_IDENTITY_TYPE: answers.variables.CLUSTER_IDENTITY_TYPE ?? WITH_SECRET,
      AZURE_CLUSTER_IDENTITY_SECRET_NAME: identitySecretName(answers),
      AZURE_CLUSTER_IDENTITY_SECRET_NAMESPACE: CLUSTER_NAMESPACE,
      AZURE_CLIENT_ID_USER_ASSIGNED_IDENTITY: answers.variables.AZURE_CLIENT_ID ?? '',
      AZURE_SUBSCRIPTION_ID_B64: base64(answers.variables.AZURE_SUBSCRIPTION_ID ?? ''),
    }),
};
