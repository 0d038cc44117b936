import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult } from '../../../../shared/common/checks.ts';
import { answersIn, type Choice, type FoundAccount } from '../../../../shared/common/platforms.ts';
import type { Account } from '../account.ts';
import { imageFinding } from '../cloud/image-check.ts';
import { isMachineOf, nameFinding } from '../cloud/name-check.ts';
import { CLUSTERS, type Entity, IMAGES, readAll, readPage, SUBNETS, VMS } from './prism.ts';
import { QUESTIONS } from './questions.ts';

const LISTINGS: Record<string, { path: string; keeps: (entity: Entity) => boolean }> = {
  // Prism Central lists itself among the clusters.
  NUTANIX_PRISM_ELEMENT_CLUSTER_NAME: {
    path: CLUSTERS,
    keeps: ({ config }) => !config?.clusterFunction?.includes('PRISM_CENTRAL'),
  },
  NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME: { path: IMAGES, keeps: ({ type }) => type !== 'ISO_IMAGE' },
  NUTANIX_SUBNET_NAME: { path: SUBNETS, keeps: () => true },
};

const UNCHECKED: CheckResult = {
  id: 'certificate',
  title: 'Prism Central’s certificate',
  status: 'warn',
  detail: 'It is not checked.',
  fix: 'Give its CA certificate in NUTANIX_ADDITIONAL_TRUST_BUNDLE, and turn the check on.',
  field: 'variables.NUTANIX_INSECURE',
};

function find(env: NodeJS.ProcessEnv): FoundAccount[] {
  if (!env.NUTANIX_ENDPOINT) return [];
  const variables = answersIn({ ...env, NUTANIX_USER: env.NUTANIX_USER || env.NUTANIX_USERNAME }, QUESTIONS);
  const label = [variables.NUTANIX_USER, env.NUTANIX_ENDPOINT].filter(Boolean).join(' on ');
  return [{ label, source: 'the environment (NUTANIX_*)', variables }];
}

async function list(variable: string, answers: Answers, signal: AbortSignal): Promise<Choice[]> {
  const listing = LISTINGS[variable];
  const entities = listing ? (await readAll(listing.path, answers, signal)).filter(listing.keeps) : [];
  return [...new Set(entities.flatMap(({ name }) => name || []))]
    .toSorted()
    .map((name) => ({ value: name, label: name }));
}

export const account: Account = {
  find: (environment) => Promise.resolve(find(environment)),
  async test(answers, signal) {
    await readPage(CLUSTERS, '$limit=1', answers, signal);
    return {
      status: 'connected',
      identity: `${answers.variables.NUTANIX_USER} on ${answers.variables.NUTANIX_ENDPOINT}`,
    };
  },
  list,
  checks: ({ variables }) => Promise.resolve(variables.NUTANIX_INSECURE === 'true' ? [UNCHECKED] : []),
  async checkImage(answers, signal) {
    const variable = 'NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME';
    const names = (await list(variable, answers, signal)).map(({ value }) => value);
    return imageFinding(answers, variable, 'Prism Central', names);
  },
  // The provider keeps one category for each cluster's name, and deletes it with the cluster.
  async checkName(answers, objects, signal) {
    const vms = await readAll(VMS, answers, signal, `startswith(name,'${answers.name}-')`);
    const taken = vms.map(({ name }) => name).find(isMachineOf(answers, objects));
    return nameFinding(answers, answers.variables.NUTANIX_ENDPOINT ?? '', taken && `The VM ${taken}`);
  },
  async site(answers, signal) {
    const { NUTANIX_SUBNET_NAME: wanted } = answers.variables;
    if (!wanted) return [];
    return (await readAll(SUBNETS, answers, signal))
      .flatMap(({ name, ipConfig }) => (name === wanted ? (ipConfig ?? []) : []))
      .flatMap(({ ipv4 }) => ipv4?.ipSubnet ?? [])
      .map(({ ip, prefixLength }) => ({ what: `the subnet ${wanted}`, at: `${ip.value}/${prefixLength}` }));
  },
};
