import { answersIn, type FoundAccount } from '../../../../shared/common/platforms.ts';
import { resolvedPools } from '../../../../shared/common/pools.ts';
import type { Account } from '../account.ts';
import { isMachineOf, nameFinding } from '../cloud/name-check.ts';
import { checkImage, checks, namesFor } from './checks.ts';
import { CLUSTERS, readAll, readPage, SUBNETS, VMS } from './prism.ts';
import { HONOURS, QUESTIONS } from './questions.ts';

function find(env: NodeJS.ProcessEnv): FoundAccount[] {
  if (!env.NUTANIX_ENDPOINT) return [];
  const variables = answersIn({ ...env, NUTANIX_USER: env.NUTANIX_USER || env.NUTANIX_USERNAME }, QUESTIONS);
  const label = [variables.NUTANIX_USER, env.NUTANIX_ENDPOINT].filter(Boolean).join(' on ');
  return [{ label, source: 'the environment (NUTANIX_*)', variables }];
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
  list: async (variable, answers, signal) =>
    (await namesFor(variable, answers, signal)).map((name) => ({ value: name, label: name })),
  checks,
  checkImage,
  // The provider keeps one category for each cluster's name, and deletes it with the cluster.
  async checkName(answers, objects, signal) {
    const vms = await readAll(VMS, answers, signal, `startswith(name,'${answers.name}-')`);
    const taken = vms.map(({ name }) => name).find(isMachineOf(answers, objects));
    return nameFinding(answers, answers.variables.NUTANIX_ENDPOINT ?? '', taken && `The VM ${taken}`);
  },
  async site(answers, signal) {
    const groups = [answers, ...resolvedPools(answers, HONOURS)];
    const wanted = new Set(groups.flatMap(({ variables }) => variables.NUTANIX_SUBNET_NAME ?? []));
    if (wanted.size === 0) return [];
    return (await readAll(SUBNETS, answers, signal))
      .filter(({ name }) => wanted.has(name))
      .flatMap(({ name, ipConfig }) =>
        (ipConfig ?? [])
          .flatMap(({ ipv4 }) => ipv4?.ipSubnet ?? [])
          .map(({ ip, prefixLength }) => ({ what: `the subnet ${name}`, at: `${ip.value}/${prefixLength}` })),
      );
  },
};
