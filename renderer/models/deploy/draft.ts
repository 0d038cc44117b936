import type { PickedCharm, RequestFor } from '../../../shared/ipc-models.ts';
import { applicationNameProblem } from '../../../shared/models/names.ts';
import type { ApplicationView } from '../../../shared/models/views.ts';
import type { Credentials } from '../forms/CredentialFields.tsx';
import { configChanges, configTexts, own, type Texts } from '../forms/values.ts';

export interface ImageDraft extends Credentials {
  /** Empty: `fallback`. */
  image: string;
  /** The image in use now, or else the charm's own choice. */
  fallback: string | undefined;
}

export interface DeployDraft {
  charm: PickedCharm;
  /** What the application has now, when this is a refresh. */
  present: ApplicationView['wanted'];
  name: string;
  units: string;
  config: Texts;
  images: Record<string, ImageDraft>;
  trust: boolean;
}

export function draftFor(charm: PickedCharm, refreshing?: ApplicationView): DeployDraft {
  const { info } = charm;
  const present = refreshing?.wanted;
  const images = Object.entries(info.resources)
    .filter(([, { type }]) => type === 'oci-image')
    .map(([name, { upstreamSource }]): [string, ImageDraft] => {
      const inUse = present && own(present.resources, name);
      const followsCharm = inUse === present?.charm.resources[name]?.upstreamSource;
      const fallback = followsCharm ? (upstreamSource ?? inUse) : (inUse ?? upstreamSource);
      return [name, { image: '', username: '', password: '', fallback }];
    });
  return {
    charm,
    present,
    name: refreshing?.name ?? info.name,
    units: '1',
    config: configTexts(info.options, present?.config),
    images: Object.fromEntries(images),
    trust: false,
  };
}

export function nameProblem(name: string, applications: ApplicationView[]): string | undefined {
  if (name === '') return 'Give the application a name.';
  if (applications.some((one) => one.name === name)) return 'The model already has an application of that name.';
  return applicationNameProblem(name);
}

export function imageProblem({ image, fallback }: ImageDraft): string | undefined {
  return image.trim() || fallback ? undefined : 'The charm names no image of its own, so give one.';
}

export function deployRequest(draft: DeployDraft): RequestFor<'deploy' | 'refresh'> {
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
    config: { ...Object.fromEntries(defaults), ...set },
    resources: Object.fromEntries(resources),
    trust,
  };
  return present
    ? { operation: 'refresh', ...settings }
    : { operation: 'deploy', ...settings, units: Number(draft.units) };
}
