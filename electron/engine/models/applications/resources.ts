// Which image each of a charm's resources stands for.
import { InputError } from '../../../../shared/common/errors.ts';
import { baseImage, LOCAL_REPOSITORY, pythonOfImage } from '../../../../shared/common/models/agent-image.ts';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import { ownValue } from '../../../../shared/common/maps.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';

export type Resources = ApplicationRecord['resources'];

const IMAGE =
  /^([\w.-]+(:\d+)?\/|\[[\da-f:]+\](:\d+)?\/)?[a-z\d][a-z\d._-]*(\/[a-z\d][a-z\d._-]*)*(:\w[\w.-]{0,127})?(@sha\d+:[\da-f]{64,})?$/;
const MAX_IMAGE_LENGTH = 512;

export function resourceRefusal(message: string, remedy: string): InputError {
  return new InputError('invalid-resource', message, { remedy });
}

/** The charm's own choice. Slipway's base images are wherever the model keeps them. */
export function defaultImage(charm: CharmInfo, resource: string, repository: string): string | undefined {
  const image = charm.resources[resource]?.upstreamSource;
  const python = image && pythonOfImage(image, LOCAL_REPOSITORY);
  return python ? baseImage(repository, python) : image;
}

/** `purpose` completes "given for …". */
export function checkImage(purpose: string, image: string): void {
  if (image.length <= MAX_IMAGE_LENGTH && IMAGE.test(image)) return;
  // What comes before an "@" may be a password.
  const shown = JSON.stringify(image.slice(0, 200).replace(/^.*@(?!sha)/, '…@'));
  throw resourceRefusal(
    `${shown}, given for ${purpose}, is not the name of an image.`,
    'Give one such as registry.example.com/team/web:1.2.',
  );
}

export function resourceNamed({ resources }: CharmInfo, name: string): CharmInfo['resources'][string] {
  const known = Object.keys(resources);
  const resource = ownValue(resources, name);
  if (resource) return resource;
  throw resourceRefusal(
    `The charm has no resource ${JSON.stringify(name)}.${suggestion(name, known)}`,
    known.length > 0 ? `Its resources are: ${known.join(', ')}.` : 'It has no resources at all.',
  );
}

export function checkResources(charm: CharmInfo, given: Resources): void {
  for (const [name, { registrypath }] of Object.entries(given)) {
    if (resourceNamed(charm, name).type === 'file')
      throw resourceRefusal(`The resource "${name}" is a file, not an image.`, 'Give the path of a file.');
    checkImage(`the resource "${name}"`, registrypath);
  }
  for (const [name, { type, upstreamSource }] of Object.entries(charm.resources)) {
    if (type !== 'oci-image' || Object.hasOwn(given, name)) continue;
    if (!upstreamSource)
      throw resourceRefusal(`The charm needs an image for its resource "${name}".`, `Add --resource ${name}=IMAGE.`);
    checkImage(`the resource "${name}"`, upstreamSource);
  }
}

/** What was given, and the charm's own choice for the rest. */
export function chooseResources(charm: CharmInfo, given: Resources, repository: string): Resources {
  checkResources(charm, given);
  const images = Object.keys(charm.resources).filter((name) => charm.resources[name]?.type === 'oci-image');
  const defaults = images.map((name): [string, Resources[string]] => [
    name,
    { registrypath: defaultImage(charm, name, repository) ?? '' },
  ]);
  return { ...Object.fromEntries(defaults), ...given };
}
