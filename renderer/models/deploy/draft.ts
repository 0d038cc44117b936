import { readCount, UNITS } from '../../../shared/common/counts.ts';
import type { PickedCharm } from '../../../shared/common/ipc/models.ts';
import { ownValue } from '../../../shared/common/maps.ts';
import { applicationNameProblem } from '../../../shared/common/models/names.ts';
import type { ApplicationView } from '../../../shared/common/models/views.ts';
import type { RequestBody } from '../../../shared/common/requests.ts';
import type { Credentials } from '../forms/CredentialFields.tsx';
import { configChanges, configTexts, filledIn, type Texts } from '../forms/values.ts';
import { NO_STORAGE_CHOICE, storageChoices, type StorageDraft } from './storage-draft.ts';

export interface ImageDraft extends Credentials {
  /** Empty: `fallback`. */
  image: string;
  /** The image in use now, or else the charm's own choice. */
  fallback: string | undefined;
  /** Charmhub has an image for this resource, which then takes the place of `fallback`. */
  isSupplied: boolean;
}

export interface DeployDraft {
  charm: PickedCharm;
  /** What the application has now, when this is a refresh. */
  present: ApplicationView['wanted'];
  name: string;
  units: string;
  config: Texts;
  images: Record<string, ImageDraft>;
  /** The path of each file resource, or nothing. */
  files: Texts;
  storage: Record<string, StorageDraft>;
  baseImage: string;
  trust: boolean;
}

/** A refresh keeps a resource that the user gave, over Charmhub's. */
export function comesFromStore({ store }: PickedCharm, present: DeployDraft['present'], resource: string): boolean {
  if (!store?.supplied.includes(resource)) return false;
  if (!present) return true;
  const { origin, files, resources, charm } = present;
  if (origin && 'charmhub' in origin && Object.hasOwn(origin.resources ?? {}, resource)) return true;
  const inUse = ownValue(resources, resource);
  return !Object.hasOwn(files, resource) && (!inUse || inUse === charm.resources[resource]?.upstreamSource);
}

export function draftFor(charm: PickedCharm, refreshing?: ApplicationView): DeployDraft {
  const { info } = charm;
  const present = refreshing?.wanted;
  const images = Object.entries(info.resources)
    .filter(([, { type }]) => type === 'oci-image')
    .map(([name, { upstreamSource }]): [string, ImageDraft] => {
      const inUse = present && ownValue(present.resources, name);
      const followsCharm = inUse === present?.charm.resources[name]?.upstreamSource;
      const fallback = followsCharm ? (upstreamSource ?? inUse) : (inUse ?? upstreamSource);
      const isSupplied = comesFromStore(charm, present, name);
      return [name, { image: '', username: '', password: '', fallback: isSupplied ? undefined : fallback, isSupplied }];
    });
  const files = Object.keys(info.resources).filter((name) => info.resources[name]?.type === 'file');
  return {
    charm,
    present,
    name: refreshing?.name ?? info.name,
    units: '1',
    config: configTexts(info.options, present?.config),
    images: Object.fromEntries(images),
    files: Object.fromEntries(files.map((name) => [name, ''])),
    // A workload's volumes are fixed once it is deployed.
    storage: Object.fromEntries(Object.keys(present ? {} : info.storage).map((name) => [name, NO_STORAGE_CHOICE])),
    baseImage: '',
    trust: false,
  };
}

export function nameProblem(name: string, applications: ApplicationView[]): string | undefined {
  if (name === '') return 'Give the application a name.';
  if (applications.some((one) => one.name === name)) return 'The model already has an application of that name.';
  return applicationNameProblem(name);
}

export function imageProblem({ image, fallback, isSupplied, username }: ImageDraft): string | undefined {
  if (image.trim() || fallback) return undefined;
  if (!isSupplied) return 'The charm names no image of its own, so give one.';
  return username.trim() ? 'Name the image that these credentials are for.' : undefined;
}

export function deployRequest(draft: DeployDraft): RequestBody<'deploy' | 'refresh'> {
  const { charm, present, name, trust } = draft;
  const { set, reset } = configChanges(charm.info.options, present?.config ?? {}, draft.config);
  // A refresh cannot reset an option, but it can set one to the default.
  const defaults = Object.entries(configTexts(charm.info.options)).filter(([option]) => reset.includes(option));
  const resources = Object.entries(draft.images)
    .filter(([, { image, username }]) => image.trim() || username.trim())
    .map(([resource, { image, fallback = '', username, password }]) => {
      const registrypath = image.trim() || fallback;
      return [resource, { registrypath, ...(username.trim() && { username: username.trim(), password }) }] as const;
    });
  const settings = {
    application: name,
    charm: charm.path,
    channel: charm.store?.channel,
    revision: charm.store?.revision,
    config: { ...Object.fromEntries(defaults), ...set },
    resources: { ...Object.fromEntries(resources), ...filledIn(draft.files) },
    baseImage: draft.baseImage.trim() || undefined,
    trust,
  };
  return present
    ? { operation: 'refresh', ...settings }
    : {
        operation: 'deploy',
        ...settings,
        units: readCount(draft.units, UNITS) ?? Number.NaN,
        storage: storageChoices(draft.storage),
      };
}
