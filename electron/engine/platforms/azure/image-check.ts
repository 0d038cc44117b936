import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass } from '../../../../shared/common/checks.ts';
import { unlessMissing } from '../cloud/name-check.ts';
import { openSubscription } from './resource-manager.ts';

/** Where the provider finds its image when none is named. It takes those of v1.30.3 and older from the Marketplace. */
const DEFAULT_IMAGE = 'communityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/images/capi-ubun2-2404';
const IN_MARKETPLACE = /^v1\.(2\d\.\d+|30\.[0-3])$/;

export async function checkImage(answers: Answers, signal: AbortSignal): Promise<Finding | undefined> {
  const { kubernetesVersion: version, variables } = answers;
  const { AZURE_IMAGE_ID, AZURE_LOCATION: region = '' } = variables;
  if (AZURE_IMAGE_ID || IN_MARKETPLACE.test(version)) return undefined;
  const image = `/providers/Microsoft.Compute/locations/${encodeURIComponent(region)}/${DEFAULT_IMAGE}`;
  const path = `${image}/versions/${encodeURIComponent(version.slice(1))}?api-version=2022-01-03`;
  const subscription = await openSubscription(answers, signal);
  if (await subscription.get(path, z.object({})).catch(unlessMissing)) return pass(version);
  return block(
    'AZURE_IMAGE_ID',
    `The Cluster API project has no image for Kubernetes ${version} in ${region}.`,
    'Name an image of your own, or choose another version.',
  );
}
