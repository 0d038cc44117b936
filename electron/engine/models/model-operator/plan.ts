// Decides what a model will be, from the request and from what is already there.
import { randomUUID } from 'node:crypto';
import { InputError } from '../../../../shared/common/errors.ts';
import { AGENT_VERSION, LOCAL_REPOSITORY } from '../../../../shared/common/models/agent-image.ts';
import { labelSchemeOf } from '../../../../shared/node/juju/labels.ts';
import type { RequestBody } from '../../../../shared/common/requests.ts';
import { PULL_SECRET } from '../../../../shared/common/models/names.ts';
import { type Claim, reference, VOLUME_CLAIM } from '../../../../shared/node/kube/objects.ts';
import type { ConnectedTarget } from '../../clusters/target.ts';
import { CHARMS_CLAIM } from './deployment.ts';
import { completeModelKeys, findModelKeys } from './keys.ts';
import type { ModelSpec } from './spec.ts';
import { imagesOf, type ModelImages } from './summary.ts';
import { ownUuidOf, type Survey } from './survey.ts';

/** A model keeps its version, and its repository unless another is named. */
function chooseImages(
  { server, sideloadCluster }: ConnectedTarget,
  { operator }: Survey,
  request: RequestBody<'add-model'>,
): ModelImages {
  const present = operator && ownUuidOf(operator) ? imagesOf(operator) : undefined;
  const repository = request.repository ?? present?.repository ?? (sideloadCluster && LOCAL_REPOSITORY);
  if (!repository) {
    throw new InputError(
      'repository-needed',
      `${server} is not a local or ssh cluster of Slipway's, so it needs a repository to pull Slipway's images from.`,
      {
        remedy: 'Name one that you can push to with --image-repository, such as registry.example.com/team.',
      },
    );
  }
  const keptSecret = repository === present?.repository ? present.pullSecret : undefined;
  return {
    repository,
    version: present?.version ?? AGENT_VERSION,
    pullSecret: request.credentials ? PULL_SECRET : keptSecret,
  };
}

export async function planModel(
  target: ConnectedTarget,
  name: string,
  survey: Survey,
  request: RequestBody<'add-model'>,
  signal: AbortSignal,
): Promise<ModelSpec> {
  const images = chooseImages(target, survey, request);
  const [keys, claim] = await Promise.all([
    findModelKeys(target.kube, name, signal),
    target.kube.find<Claim>(reference(VOLUME_CLAIM, CHARMS_CLAIM, name), signal),
  ]);
  return {
    name,
    uuid: survey.uuid ?? randomUUID(),
    labels: labelSchemeOf(name, survey.namespace),
    images,
    credentials: request.credentials,
    storageClass: request.storageClass ?? claim?.spec.storageClassName,
    keys: await completeModelKeys(name, keys),
  };
}
