import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Finding, pass } from '../../../../shared/common/checks.ts';
import { machineGroups, worstOf } from './machine-groups.ts';
import { sameName } from './names.ts';
import type { Subscription } from './resource-manager.ts';
import type { Sizes } from './sizes.ts';

/** One for the API server, and one for the workers' way out. */
const PUBLIC_ADDRESSES = 2;
const ADDRESS_QUOTAS = ['PublicIPAddresses', 'StandardSkuPublicIpAddresses', 'IPv4StandardSkuPublicIpAddresses'];

const Usage = z.object({
  name: z.object({ value: z.string(), localizedValue: z.string() }),
  currentValue: z.coerce.number(),
  limit: z.coerce.number(),
});

interface Need {
  quota: string;
  amount: number;
  /** What one more machine takes, as in an upgrade. */
  spare: number;
  field: string;
}

/** Spot VMs have a quota of their own, and count towards no other. */
function needsOf(sizes: Sizes, answers: Answers): Need[] {
  const cores = machineGroups(answers).flatMap(({ size: name, count, spot, fields }) => {
    const size = sizes.get(name.toLowerCase());
    if (!size || count === 0) return [];
    const quotas = spot ? ['lowPriorityCores'] : [size.family, 'cores'];
    return quotas.map((quota) => ({ quota, amount: size.cpus * count, spare: size.cpus, field: fields.size }));
  });
  const field = 'variables.AZURE_LOCATION';
  return [...cores, ...ADDRESS_QUOTAS.map((quota) => ({ quota, amount: PUBLIC_ADDRESSES, spare: 0, field }))];
}

function judge({ name, currentValue, limit }: z.infer<typeof Usage>, needs: Need[], region?: string): Finding {
  const amount = needs.reduce((sum, need) => sum + need.amount, 0);
  const left = Math.max(0, limit - currentValue);
  const detail = `${name.localizedValue}: the cluster needs ${amount}, and ${left} of ${limit} are free.`;
  if (amount + Math.max(...needs.map(({ spare }) => spare)) <= left) return pass(detail);
  const raise = `Raise that quota for ${region} under Quotas in the Azure portal`;
  const { field } = needs.reduce((most, need) => (need.amount > most.amount ? need : most));
  if (amount > left)
    return { status: 'block', detail, fix: `${raise}, or choose other sizes or another region.`, field };
  return { status: 'warn', detail: `${detail} An upgrade needs room for one machine more.`, fix: `${raise}.`, field };
}

export async function checkQuota(subscription: Subscription, sizes: Sizes, answers: Answers): Promise<Finding> {
  const { AZURE_LOCATION: region } = answers.variables;
  const usages = await Promise.all(
    ['Compute', 'Network'].map((service) =>
      subscription.list(`/providers/Microsoft.${service}/locations/${region}/usages?api-version=2024-03-01`, Usage),
    ),
  );
  if (usages[0]?.length === 0) {
    return {
      status: 'warn',
      detail: 'Not checked. Azure lists no quota until the subscription is registered for virtual machines.',
      fix: 'Register it, and check again.',
      command: 'az provider register --namespace Microsoft.Compute',
    };
  }
  const all = needsOf(sizes, answers);
  const findings = usages.flat().flatMap((usage) => {
    const needs = all.filter(({ quota }) => sameName(quota, usage.name.value));
    return needs.length > 0 ? [judge(usage, needs, region)] : [];
  });
  return worstOf(findings);
}
