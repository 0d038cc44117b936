import type { Answers } from '../../../shared/answers.ts';
import type { Manifest } from '../../kube/objects.ts';
import type { Cloud } from './cloud.ts';

export async function cloudManifests(cloud: Cloud, answers: Answers): Promise<Manifest[]> {
  const provider = await cloud.provider();
  return [...(await provider.credentials(answers)), ...(await provider.template(answers))];
}
