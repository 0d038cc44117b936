// Azure Service Operator's module holds no CRDs or webhook configurations, so they are generated from its types.
import { join } from 'node:path';
import { stringify } from 'yaml';
import { manifestsIn } from '../../../../shared/node/yaml/read.ts';
import type { KubeObject } from '../../../../shared/node/kube/objects.ts';
import { GO_MODULES } from '../go-modules.ts';
import { openGoWorkspace, type GoWorkspace } from '../install/go.ts';
import type { BuildContext } from '../install/job.ts';
import { compileManager, writeManifests } from './manager.ts';

/** `ASO_CRDS` in the Azure provider's Makefile, by group. */
const RESOURCES = {
  resources: ['resourcegroups'],
  network: ['natgateways', 'bastionhosts', 'virtualnetworks', 'virtualnetworkssubnets', 'privateendpoints'],
  containerservice: ['managedclusters', 'managedclustersagentpools', 'fleetsmembers', 'maintenanceconfigurations'],
  kubernetesconfiguration: ['extensions'],
};
const CRD_NAMES = new Set(
  Object.entries(RESOURCES).flatMap(([group, plurals]) => plurals.map((plural) => `${plural}.${group}.azure.com`)),
);
const LABELS = {
  'app.kubernetes.io/name': 'azure-service-operator',
  'app.kubernetes.io/version': GO_MODULES.aso.version,
};
const SERVICE = { name: 'azureserviceoperator-webhook-service', namespace: 'capz-system' };

interface Generated extends KubeObject {
  spec?: object;
  webhooks?: { clientConfig: { service: { path: string } }; rules: { apiGroups: string[]; resources: string[] }[] }[];
}

export async function buildAso(context: BuildContext): Promise<void> {
  const workspace = await openGoWorkspace(GO_MODULES.aso, context);
  await compileManager({ module: GO_MODULES.aso }, workspace, context);
  const objects = (await generate(workspace, context)).flatMap(trimmed);
  await writeManifests(
    objects.map((object) => stringify(object, { aliasDuplicateObjects: false })).join('---\n'),
    objects,
    context,
  );
}

async function generate(workspace: GoWorkspace, context: BuildContext): Promise<Generated[]> {
  const generator = join(context.scratch, 'controller-gen.bin');
  await (await openGoWorkspace(GO_MODULES.controllerGen, context)).build('tool', generator);
  context.report({ activity: 'generating CRDs' });
  const paths = Object.keys(RESOURCES).map((group) => `paths=${GO_MODULES.aso.upstream}/api/${group}/...`);
  return manifestsIn(
    await workspace.run(generator, ['crd:allowDangerousTypes=true', 'webhook', 'output:stdout', ...paths]),
  ) as Generated[];
}

/** Keeps only the chosen CRDs and their webhooks, and adds what upstream's own kustomize step would. */
function trimmed(object: Generated): Generated[] {
  const { name } = object.metadata;
  if (object.webhooks) {
    const webhooks = object.webhooks
      .filter(({ rules: [rule] }) => CRD_NAMES.has(`${rule?.resources[0]}.${rule?.apiGroups[0]}`))
      .map((hook) => ({ ...hook, clientConfig: { service: { ...hook.clientConfig.service, ...SERVICE } } }));
    return [{ ...object, metadata: { name: `azureserviceoperator-${name}`, labels: LABELS }, webhooks }];
  }
  if (!CRD_NAMES.has(name)) return [];
  const webhook = { clientConfig: { service: { ...SERVICE, path: '/convert' } }, conversionReviewVersions: ['v1'] };
  const spec = { ...object.spec, conversion: { strategy: 'Webhook', webhook } };
  return [{ ...object, metadata: { ...object.metadata, labels: LABELS }, spec }];
}
