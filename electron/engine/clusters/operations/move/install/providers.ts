// The providers that a cluster needs in a management cluster, as the objects that install them.
import { readFile } from 'node:fs/promises';
import type { Answers } from '../../../../../../shared/common/answers.ts';
import { InputError } from '../../../../../../shared/common/errors.ts';
import { ownValue } from '../../../../../../shared/common/maps.ts';
import { withDefaults } from '../../../../../../shared/common/platforms.ts';
import type { Manifest } from '../../../../../../shared/node/kube/objects.ts';
import { componentFile, type ManagerName } from '../../../../components/index.ts';
import { PINS } from '../../../../components/pins.ts';
import { platformNamed } from '../../../../platforms/index.ts';
import { KUBEADM_MANAGERS } from '../../../../platforms/kubeadm/controllers.ts';
import { suppliedManager } from '../../../../platforms/supplied/manager.ts';
import { addedProvider, FILES, providerFile } from '../../../../platforms/supplied/store.ts';
import { evaluate, type Values } from '../../../../templates/evaluate.ts';
import { fill } from '../../../../templates/fill.ts';
import { objectsOf } from '../../../../templates/objects.ts';
import { parseTemplate, variablesIn } from '../../../../templates/syntax.ts';
import { asoObjects } from './aso.ts';
import { CRD, PROVIDER_LABEL } from './inventory.ts';

/** The sources name only staging images. `label` is clusterctl's name for the provider. */
const RELEASES: Record<ManagerName, { label: string; image: string }> = {
  'cluster-api': { label: 'cluster-api', image: 'registry.k8s.io/cluster-api/cluster-api-controller' },
  'kubeadm-bootstrap': {
    label: 'bootstrap-kubeadm',
    image: 'registry.k8s.io/cluster-api/kubeadm-bootstrap-controller',
  },
  'kubeadm-control-plane': {
    label: 'control-plane-kubeadm',
    image: 'registry.k8s.io/cluster-api/kubeadm-control-plane-controller',
  },
  aws: { label: 'infrastructure-aws', image: 'registry.k8s.io/cluster-api-aws/cluster-api-aws-controller' },
  azure: { label: 'infrastructure-azure', image: 'registry.k8s.io/cluster-api-azure/cluster-api-azure-controller' },
  aso: { label: 'infrastructure-azure', image: 'mcr.microsoft.com/k8s/azureserviceoperator' },
  gcp: { label: 'infrastructure-gcp', image: 'registry.k8s.io/cluster-api-gcp/cluster-api-gcp-controller' },
  openstack: { label: 'infrastructure-openstack', image: 'registry.k8s.io/capi-openstack/capi-openstack-controller' },
  vsphere: {
    label: 'infrastructure-vsphere',
    image: 'registry.k8s.io/cluster-api-vsphere/cluster-api-vsphere-controller',
  },
  ibmcloud: {
    label: 'infrastructure-ibmcloud',
    image: 'registry.k8s.io/capi-ibmcloud/cluster-api-ibmcloud-controller',
  },
  nutanix: {
    label: 'infrastructure-nutanix',
    image: 'ghcr.io/nutanix-cloud-native/cluster-api-provider-nutanix/controller',
  },
};

/** The gates that the system runs with, as components files name them. */
const GATES = {
  CLUSTER_TOPOLOGY: 'true',
  EXP_MACHINE_POOL: 'true',
  EXP_KUBEADM_BOOTSTRAP_FORMAT_IGNITION: 'true',
  EXP_BOOTSTRAP_FORMAT_IGNITION: 'true',
};

/** Where a manager finds its cloud, for those whose components file has no variable for it. */
const ADDRESSES: Partial<Record<ManagerName, string[]>> = {
  aws: ['AWS_ENDPOINT_URL'],
  aso: ['AZURE_AUTHORITY_HOST', 'AZURE_RESOURCE_MANAGER_ENDPOINT', 'AZURE_RESOURCE_MANAGER_AUDIENCE'],
};

/** The parts of a provider's Deployment that an installation changes. */
export interface Container {
  name: string;
  image: string;
  imagePullPolicy?: string;
  command?: string[];
  env?: { name: string; value?: string }[];
  ports?: { name?: string; containerPort: number }[];
  securityContext?: object;
}

interface ProviderDeployment extends Manifest {
  spec: { template: { spec: { containers: Container[]; nodeSelector?: Record<string, string> } } };
}

export function isDeployment(object: Manifest): object is ProviderDeployment {
  return object.kind === 'Deployment';
}

export function managerOf({ spec }: ProviderDeployment): Container | undefined {
  return spec.template.spec.containers.find(({ name }) => name === 'manager');
}

/** One manager program. */
export interface ManagerProgram {
  name: string;
  version: string;
  program: (signal: AbortSignal) => Promise<string>;
  objects: Manifest[];
}

export interface ProviderRelease {
  label: string;
  version: string;
  /** Throws if a variable is missing, so it is called only for a provider that must be installed. */
  load: (signal: AbortSignal) => Promise<ProviderContents>;
}

export interface ProviderContents {
  parts: ManagerProgram[];
  /** CRDs of other projects, which it needs and does not own. */
  borrowed: Manifest[];
}

/** Core first. */
export async function providersFor(answers: Answers, signal: AbortSignal, toSelf = false): Promise<ProviderRelease[]> {
  const added = addedProvider(answers.platform) ? [await addedRelease(answers, signal)] : [];
  return [...pinnedReleases(answers, toSelf), ...added];
}

function pinnedReleases(answers: Answers, toSelf: boolean): ProviderRelease[] {
  const own = platformNamed(answers.platform).machines?.managers ?? [];
  const managers = [...KUBEADM_MANAGERS, ...own];
  return [...Map.groupBy(managers, (name) => RELEASES[name].label)].map(([label, names]) => ({
    label,
    version: PINS[names[0] ?? 'cluster-api'].version,
    async load(signal): Promise<ProviderContents> {
      const isOwn = names.some((name) => own.includes(name));
      const { values, nodeSelector } = isOwn
        ? await signInFor(answers, toSelf)
        : { values: { ...GATES, ...answers.variables } };
      const parts = await Promise.all(names.map((name) => pinnedPart(name, values, signal)));
      for (const { spec } of nodeSelector ? parts.flatMap(({ objects }) => objects.filter(isDeployment)) : [])
        spec.template.spec.nodeSelector = nodeSelector;
      const borrowed = names.includes('openstack') ? await objectsIn('openstack', 'orc-images.json', signal) : [];
      return { parts, borrowed };
    },
  }));
}

/** An added provider keeps the image that its file names, and only that image's tag tells its version. */
async function addedRelease(answers: Answers, signal: AbortSignal): Promise<ProviderRelease> {
  const name = answers.platform;
  const read = async (file: string): Promise<string> => readFile(await providerFile(name, file, signal), 'utf8');
  const workload = filled(name, await read(FILES.workload), { ...GATES, ...answers.variables });
  const objects = [...(JSON.parse(await read(FILES.crds)) as Manifest[]), ...workload];
  const deployment = workload.find(isDeployment);
  const version = /:(v\d+\.\d+\.\d+)$/.exec((deployment && managerOf(deployment))?.image ?? '')?.[1] ?? 'v0.0.0';
  const part: ManagerProgram = { name, version, objects, program: (until) => providerFile(name, FILES.manager, until) };
  const label = deployment?.metadata.labels?.[PROVIDER_LABEL] ?? `infrastructure-${name}`;
  return { label, version, load: () => Promise.resolve({ parts: [part], borrowed: [] }) };
}

async function signInFor(
  given: Answers,
  toSelf: boolean,
): Promise<{ values: Values; nodeSelector?: Record<string, string> }> {
  const { account, info } = platformNamed(given.platform);
  const answers = withDefaults(given, info);
  const provider = await account?.provider();
  const moved = await provider?.movedSignIn?.(answers, toSelf);
  const variables = moved?.variables ?? (await provider?.derivedVariables(answers));
  return { values: { ...GATES, ...answers.variables, ...variables }, nodeSelector: moved?.nodeSelector };
}

async function objectsIn(name: ManagerName, file: string, signal: AbortSignal): Promise<Manifest[]> {
  return JSON.parse(await readFile(await componentFile(name, file, signal), 'utf8')) as Manifest[];
}

async function pinnedPart(name: ManagerName, values: Values, signal: AbortSignal): Promise<ManagerProgram> {
  const { version, files } = PINS[name];
  const parsed = await objectsIn(name, 'components.json', signal);
  // The CRDs are most of the file, hold no variable, and are read many times faster as JSON.
  const yaml = (await readFile(await componentFile(name, 'components.yaml', signal), 'utf8'))
    .split(/^---\n/m)
    .filter((document) => !new RegExp(`^kind: ${CRD.kind}$`, 'm').test(document))
    .join('---\n');
  const rendered = [...parsed.filter(({ kind }) => kind === CRD.kind), ...filled(name, yaml, values)];
  const objects = name === 'aso' ? asoObjects(rendered) : rendered;
  for (const manager of objects.filter(isDeployment).flatMap((one) => managerOf(one) ?? [])) {
    const env = (ADDRESSES[name] ?? []).flatMap((key) => (values[key] ? [{ name: key, value: values[key] }] : []));
    Object.assign(manager, { image: `${RELEASES[name].image}:${version}`, imagePullPolicy: 'IfNotPresent' });
    manager.env = [...(manager.env ?? []), ...env];
  }
  const bin = `bin/${name}`;
  const program: ManagerProgram['program'] = (until) =>
    files.includes(bin) ? componentFile(name, bin, until) : suppliedManager(name, until);
  return { name, version, program, objects };
}

function filled(name: string, yaml: string, values: Values): Manifest[] {
  const parts = parseTemplate(yaml);
  const refusal = (why: string): InputError =>
    new InputError('move-refused', `The ${name} provider cannot be installed: ${why}.`, {
      remedy:
        'Give the cluster lasting credentials with `slipway cluster credentials`, or install the provider there with `clusterctl init`. Then move it again.',
    });
  const missing = variablesIn(parts).filter((one) => one.required && ownValue(values, one.name) === undefined);
  if (missing.length > 0) throw refusal(`it needs ${missing.map((one) => one.name).join(', ')}`);
  const result = fill(evaluate(parts, values), () => false);
  const [refused] = result.refused;
  if (refused) throw refusal(`${refused.variable} ${refused.problem}`);
  return objectsOf(result);
}
