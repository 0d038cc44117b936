// Whether each group of machines would find its image in the region, and could boot it.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Finding, pass } from '../../../../shared/common/checks.ts';
import { versionFault } from '../cloud/image-check.ts';
import { unlessMissing } from '../cloud/name-check.ts';
import { blockAt, type MachineGroup, machineGroups, worstOf } from './machine-groups.ts';
import { sameName } from './names.ts';
import { openSubscription, type Subscription } from './resource-manager.ts';
import type { Sizes } from './sizes.ts';

/** Where the provider finds its image when none is named. It takes those of v1.30.3 and older from the Marketplace. */
const DEFAULT_IMAGE = 'communityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/images/capi-ubun2-2404';
const IN_MARKETPLACE = /^v1\.(2\d\.\d+|30\.[0-3])$/;
const OWN_IMAGE =
  /^\/subscriptions\/([\w-]+)(\/resourceGroups\/[\w.()-]+\/providers\/Microsoft\.Compute(?:\/[\w.-]+)+)$/i;
const GALLERY_API = 'api-version=2023-07-03';
const VERSIONS_TO_NAME = 8;

const Disk = z.object({ diskSizeGB: z.number().nullish(), sizeInGB: z.number().nullish() }).nullish();
/** A managed image, or a gallery's definition or version of one. Each has some of these. */
const Resource = z.object({
  name: z.string().default(''),
  location: z.string().nullish(),
  tags: z.record(z.string(), z.string()).nullish(),
  properties: z
    .object({
      architecture: z.string().nullish(),
      hyperVGeneration: z.string().nullish(),
      publishingProfile: z.object({ targetRegions: z.array(z.object({ name: z.string() })).nullish() }).nullish(),
      storageProfile: z.object({ osDiskImage: Disk, osDisk: Disk }).nullish(),
    })
    .default({}),
});
type Resource = z.infer<typeof Resource>;

interface Image {
  resource: Resource;
  /** That of a gallery's version, which tells what can boot it. Any other resource tells that itself. */
  definition: Resource;
}

const defaultPath = ({ variables }: Answers): string =>
  `/providers/Microsoft.Compute/locations/${encodeURIComponent(variables.AZURE_LOCATION ?? '')}/${DEFAULT_IMAGE}`;

async function findImage(subscription: Subscription, path: string): Promise<Image | undefined> {
  const api = /galleries\//i.test(path) ? GALLERY_API : 'api-version=2024-03-01';
  const find = (at: string): Promise<Resource | undefined> =>
    subscription.get(`${at}?${api}`, Resource).catch(unlessMissing);
  const parent = path.replace(/\/versions\/[^/]+$/i, '');
  const [resource, definition] = await Promise.all([find(path), parent === path ? undefined : find(parent)]);
  return resource && { resource, definition: definition ?? resource };
}

async function findOwnImage(id: string, answers: Answers, signal: AbortSignal): Promise<Image | undefined> {
  const [, owner, path = ''] = OWN_IMAGE.exec(id) ?? [];
  return findImage(await openSubscription(answers, signal, owner), path.replace(/\/versions\/latest$/i, ''));
}

/** The Kubernetes version in a tag or name, as the image builder writes them. */
function versionOf({ tags, name }: Resource): string | undefined {
  const version = /(?:^|-)v?(1\.[23]\d\.\d+)(?:-|$)/.exec(tags?.kubernetes_version ?? name)?.[1];
  return version && `v${version}`;
}

/** The newest first. */
async function defaultVersions(subscription: Subscription, answers: Answers): Promise<string[]> {
  const listed = await subscription
    .list(`${defaultPath(answers)}/versions?${GALLERY_API}`, Resource)
    .catch(unlessMissing);
  return (listed ?? [])
    .map(({ name }) => `v${name}`)
    .toSorted((one, other) => other.localeCompare(one, 'en', { numeric: true }));
}

export async function imageVersions(answers: Answers, signal: AbortSignal): Promise<string[]> {
  const { AZURE_IMAGE_ID: id } = answers.variables;
  if (!id) return defaultVersions(await openSubscription(answers, signal), answers);
  const image = OWN_IMAGE.test(id) ? await findOwnImage(id, answers, signal) : undefined;
  return [(image && versionOf(image.resource)) ?? []].flat();
}

function misfit({ resource, definition }: Image, group: MachineGroup, sizes: Sizes | undefined): Finding | undefined {
  const { osDiskImage, osDisk } = resource.properties.storageProfile ?? {};
  const least = osDiskImage?.diskSizeGB ?? osDiskImage?.sizeInGB ?? osDisk?.diskSizeGB ?? 0;
  if (group.diskGiB < least)
    return blockAt(group.fields.disk, `The image needs an OS disk of ${least} GiB.`, `Use ${least} or more.`);
  const size = sizes?.get(group.size.toLowerCase());
  const { architecture, hyperVGeneration: generation } = definition.properties;
  const refuse = (detail: string): Finding =>
    blockAt(group.fields.size, detail, 'Choose another size, or another image.');
  if (architecture && size?.architecture && !sameName(architecture, size.architecture))
    return refuse(`The image is for ${architecture}, but ${size.name} is ${size.architecture}.`);
  if (generation && size?.generations?.includes(generation) === false)
    return refuse(`The image is of generation ${generation}, which ${size.name} cannot boot.`);
  return undefined;
}

async function judgeDefault(subscription: Subscription, answers: Answers): Promise<Image | Finding> {
  const { kubernetesVersion: version, variables } = answers;
  if (IN_MARKETPLACE.test(version)) return pass(`The provider takes ${version} from the Marketplace.`);
  const image = await findImage(
    subscription,
    `${defaultPath(answers)}/versions/${encodeURIComponent(version.slice(1))}`,
  );
  if (image) return image;
  const others = (await defaultVersions(subscription, answers)).slice(0, VERSIONS_TO_NAME);
  const choose =
    others.length > 0
      ? `another version: it has ${others.join(', ')}`
      : 'a region of the public cloud that has its images, such as westeurope or eastus';
  return blockAt(
    'variables.AZURE_IMAGE_ID',
    `The Cluster API project has no image for Kubernetes ${version} in ${variables.AZURE_LOCATION}.`,
    `Name an image of your own, or choose ${choose}.`,
  );
}

function judgeOwn({ resource }: Image, id: string, field: string, answers: Answers): Finding {
  const { kubernetesVersion: version, variables } = answers;
  const { AZURE_LOCATION: region } = variables;
  // A gallery names regions as the portal does. Its definition of an image is in none of them.
  const copies = resource.properties.publishingProfile?.targetRegions?.map(({ name }) => name.replaceAll(' ', ''));
  const regions = /\/galleries\//i.test(id) ? copies : [resource.location ?? ''];
  if (regions?.some((one) => sameName(one, region)) === false)
    return blockAt(
      field,
      `${id} is not in ${region}.`,
      'Replicate it to that region, or build the cluster where it is.',
    );
  const holds = versionOf(resource);
  const fault = versionFault(answers, 'AZURE_IMAGE_ID', id, holds);
  if (holds) return fault ? { ...fault, field } : pass(`${id} holds ${holds}.`);
  const detail = `Nothing in the name or tags of ${id} says that it holds Kubernetes ${version}.`;
  return { status: 'warn', detail, fix: `Make sure that it was built for ${version}.`, field };
}

/** Without `sizes`, as in an upgrade, it does not ask whether the machines' sizes can boot it. */
export async function checkImages(
  subscription: Subscription,
  answers: Answers,
  signal: AbortSignal,
  sizes?: Sizes,
): Promise<Finding> {
  async function judge(id: string | undefined, groups: MachineGroup[]): Promise<Finding[]> {
    const field = groups[0]?.fields.image ?? '';
    const misfits = (image: Image): Finding[] => groups.flatMap((group) => misfit(image, group, sizes) ?? []);
    if (!id) {
      const found = await judgeDefault(subscription, answers);
      if ('status' in found) return [found];
      return [pass(`The Cluster API project’s Ubuntu image for ${answers.kubernetesVersion}.`), ...misfits(found)];
    }
    if (!OWN_IMAGE.test(id))
      return [
        {
          status: 'warn',
          detail: `Not checked. ${id} is in no subscription.`,
          fix: 'Make sure of it yourself.',
          field,
        },
      ];
    const image = await findOwnImage(id, answers, signal);
    if (!image) return [blockAt(field, `There is no image ${id}.`, 'Check its resource ID.')];
    return [judgeOwn(image, id, field, answers), ...misfits(image)];
  }
  const byImage = Map.groupBy(machineGroups(answers), ({ image }) => image);
  return worstOf((await Promise.all([...byImage].map(([id, groups]) => judge(id, groups)))).flat());
}
