// The VM sizes of a region, as this subscription may use them.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Finding, pass } from '../../../../shared/common/checks.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import { blockAt, type MachineGroup, machineGroups, worstOf } from './machine-groups.ts';
import { sameName } from './names.ts';
import type { Subscription } from './resource-manager.ts';

/** The provider refuses less, for a worker too. */
const LEAST = { cpus: 2, memoryGiB: 2 };

const Zones = z.array(z.string()).nullish();
const Sku = z.object({
  resourceType: z.string(),
  name: z.string(),
  family: z.string().nullish(),
  locationInfo: z.array(z.object({ location: z.string(), zones: Zones })).nullish(),
  capabilities: z.array(z.object({ name: z.string(), value: z.string() })).nullish(),
  restrictions: z
    .array(z.object({ type: z.string(), restrictionInfo: z.object({ zones: Zones }).nullish() }))
    .nullish(),
});

export interface Size {
  name: string;
  /** The name of its quota. */
  family: string;
  cpus: number;
  memoryGiB: number;
  architecture: string | undefined;
  /** Those of Hyper-V, such as `V2`. */
  generations: string[] | undefined;
  canBeSpot: boolean;
  /** The subscription may not use it anywhere in the region. */
  isRestricted: boolean;
  zones: string[];
}

/** By their names in lower case. */
export type Sizes = ReadonlyMap<string, Size>;

function sizeOf(sku: z.infer<typeof Sku>, region: string): Size {
  const capability = (wanted: string): string | undefined =>
    sku.capabilities?.find(({ name }) => name === wanted)?.value;
  const restrictions = sku.restrictions ?? [];
  const isRestricted = restrictions.some(({ type }) => type === 'Location');
  const closed = restrictions.flatMap(({ restrictionInfo }) => restrictionInfo?.zones ?? []);
  const zones = sku.locationInfo?.find(({ location }) => sameName(location, region))?.zones ?? [];
  return {
    name: sku.name,
    family: sku.family ?? '',
    cpus: Number(capability('vCPUs')),
    memoryGiB: Number(capability('MemoryGB')),
    architecture: capability('CpuArchitectureType'),
    generations: capability('HyperVGenerations')?.split(','),
    canBeSpot: capability('LowPriorityCapable') !== 'False',
    isRestricted,
    zones: isRestricted ? [] : zones.filter((zone) => !closed.includes(zone)).toSorted(),
  };
}

export async function sizesIn(subscription: Subscription, { variables }: Answers): Promise<Sizes> {
  const { AZURE_LOCATION: region = '' } = variables;
  const filter = encodeURIComponent(`location eq '${region}'`);
  const skus = await subscription.list(
    `/providers/Microsoft.Compute/skus?api-version=2021-07-01&$filter=${filter}`,
    Sku,
  );
  const ofMachines = skus.filter(({ resourceType }) => sameName(resourceType, 'virtualMachines'));
  return new Map(ofMachines.map((sku) => [sku.name.toLowerCase(), sizeOf(sku, region)]));
}

/** The provider offers Cluster API every zone that has any size. */
export function zonesOfRegion(sizes: Sizes): string[] {
  return [...new Set([...sizes.values()].flatMap(({ zones }) => zones))];
}

function judge(group: MachineGroup, sizes: Sizes, region: string | undefined): Finding {
  const refuse = (detail: string, fix: string): Finding => blockAt(group.fields.size, detail, fix);
  const size = sizes.get(group.size.toLowerCase());
  // The provider looks a size up by its exact name.
  if (size?.name !== group.size) {
    const names = [...sizes.values()].map(({ name }) => name);
    const hint = size ? ` It is written ${size.name}.` : suggestion(group.size, names);
    return refuse(`${region} has no VM size ${group.size}.${hint}`, 'Choose another size or region.');
  }
  const { name, cpus, memoryGiB, zones } = size;
  if (size.isRestricted) {
    const fix = 'Choose another size or region, or ask Azure’s support for access to it.';
    return refuse(`This subscription may not use ${name} in ${region}.`, fix);
  }
  const has = `${name} has ${cpus} vCPU${cpus === 1 ? '' : 's'} and ${memoryGiB} GiB`;
  if (cpus < LEAST.cpus || memoryGiB < LEAST.memoryGiB)
    return refuse(`${has}, too little for a node.`, 'Choose a size with 2 vCPUs and 2 GiB or more.');
  if (group.spot && !size.canBeSpot)
    return refuse(`${name} has no spot VMs.`, 'Choose another size, or turn spot off.');
  const lacking = group.zones.find((zone) => !zones.includes(zone));
  if (lacking) {
    const fix = zones.length > 0 ? `Choose among the zones ${zones.join(', ')}.` : 'Leave the zones out.';
    return blockAt(group.fields.zones, `This subscription has no ${name} in zone ${lacking} of ${region}.`, fix);
  }
  if (group.isControlPlane && zones.length === 0 && zonesOfRegion(sizes).length > 0) {
    const detail = `Control planes go into the zones of ${region}, and this subscription has ${name} in none of them.`;
    return refuse(detail, 'Choose another size or region.');
  }
  return pass(`${has}.`);
}

export function checkSizes(sizes: Sizes, answers: Answers): Finding {
  const { AZURE_LOCATION: region } = answers.variables;
  if (sizes.size > 0) return worstOf(machineGroups(answers).map((group) => judge(group, sizes, region)));
  const fix = 'Choose one that `az account list-locations` shows.';
  return blockAt('variables.AZURE_LOCATION', `This subscription has no VM sizes in a region called ${region}.`, fix);
}
