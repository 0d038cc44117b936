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
import {
  clientIdOf,
  identityName,
  identityObjects,
  identitySecretName,
  identityType,
  removeStaleIdentity,
} from './identity.ts';
import { plan } from './plan.ts';
import { usesLogin } from './questions.ts';
import { template } from './template.ts';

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
  const serve: ControllerSpec['serve'] =
    answers && usesLogin(answers)
      ? async (signal): Promise<Environment> => (await import('./token-server.ts')).serveLogin(answers, signal)
      : undefined;
  return [
    { ...managerController('azure'), env, serve },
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
      serve,
    },
  ];
}

export const provider: Provider = {
  controllers: ({ answers }) => Promise.resolve(controllers(answers)),
  credentials: identityObjects,
  refresh: removeStaleIdentity,
  afterInfrastructure: async (kube, answers, signal) =>
    (await import('./own-addresses.ts')).admitOwnAddresses(kube, answers, signal),
  keptOnUpgrade: ['identity', 'userAssignedIdentities', 'systemAssignedIdentityRole'],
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
      CLUSTER_IDENTITY_TYPE: identityType(answers),
      AZURE_CLUSTER_IDENTITY_SECRET_NAME: identitySecretName(answers),
      AZURE_CLUSTER_IDENTITY_SECRET_NAMESPACE: CLUSTER_NAMESPACE,
      AZURE_CLIENT_ID_USER_ASSIGNED_IDENTITY: clientIdOf(answers),
      AZURE_SUBSCRIPTION_ID_B64: base64(answers.variables.AZURE_SUBSCRIPTION_ID ?? ''),
    }),
};
