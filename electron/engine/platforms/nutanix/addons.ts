import type { Answers } from '../../../../shared/common/answers.ts';
import { base64, DEPLOYMENT, type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { READ, rule } from '../../addons/parts.ts';
import { addRules, embeddedObjects, named, upstreamObjects } from '../../addons/upstream.ts';
import { endpointOf } from '../cloud/virtual-ip.ts';
import { trustBundleOf } from './questions.ts';

const SETTINGS = 'nutanix_config.json';

/** The provider and the cloud controller manager read the same form. */
export function loginSecret({ variables }: Answers, name: string, namespace: string): Manifest {
  const prismCentral = { username: variables.NUTANIX_USER, password: variables.NUTANIX_PASSWORD };
  const credentials = JSON.stringify([{ type: 'basic_auth', data: { prismCentral } }]);
  return { ...SECRET, metadata: { name, namespace }, data: secretData({ credentials }) };
}

export function trustBundleBase64(answers: Answers): string {
  return base64(trustBundleOf(answers) ?? '');
}

export function connectionOf({ variables }: Answers): { port: number; insecure: boolean } {
  return { port: Number(variables.NUTANIX_PORT), insecure: variables.NUTANIX_INSECURE === 'true' };
}

/** It holds the cloud controller manager, and the machines' configuration too. */
export function upstreamTemplate(answers: Answers): Promise<Manifest[]> {
  return upstreamObjects('nutanix', 'templates/cluster-template.yaml', {
    NUTANIX_ENDPOINT: answers.variables.NUTANIX_ENDPOINT,
    NUTANIX_ADDITIONAL_TRUST_BUNDLE: trustBundleBase64(answers) || undefined,
    CONTROL_PLANE_ENDPOINT_IP: endpointOf(answers).host,
    // Its commands keep this version through every upgrade. Before 1.33 they add a flag that 1.33 refuses.
    KUBERNETES_VERSION: 'v1.33.0',
  });
}

async function cloudProvider(answers: Answers): Promise<Manifest[]> {
  const objects = embeddedObjects(await upstreamTemplate(answers), 'nutanix-ccm');
  const data = named(objects, ['ConfigMap'], 'nutanix-config').data as Record<typeof SETTINGS, string>;
  const settings = JSON.parse(data[SETTINGS]) as { prismCentral: object };
  // Upstream's settings are JSON, where the connection's two fields must not be text.
  const prismCentral = { ...settings.prismCentral, ...connectionOf(answers) };
  data[SETTINGS] = JSON.stringify({ ...settings, prismCentral }, null, 2);
  addRules(objects, 'system:cloud-controller-manager', rule('', ['services'], READ));
  return [loginSecret(answers, 'nutanix-creds', 'kube-system'), ...objects];
}

export const addons: Addon[] = [
  calico(),
  flannel(),
  cloudController({
    title: 'Nutanix cloud controller manager',
    // By the version of Kubernetes' own library in each.
    releases: { 30: 'v0.4.1', 31: 'v0.5.0', 33: 'v0.5.3', 34: 'v0.6.3', 35: 'v0.7.0' },
    needs: ['CONTROL_PLANE_ENDPOINT_IP'],
    workload: [DEPLOYMENT, 'nutanix-cloud-controller-manager'],
    image: 'cloud-provider-nutanix/controller',
    objects: cloudProvider,
  }),
];
