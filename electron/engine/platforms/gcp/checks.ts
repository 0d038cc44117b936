import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult } from '../../../../shared/common/checks.ts';
import { codeOf, messageOf } from '../../../../shared/common/errors.ts';
import { type Compute, signIn } from './compute.ts';
import { IMAGE_PATH, networkOf } from './questions.ts';

const Named = z.object({ name: z.string(), description: z.string().optional() });
const Routers = z.object({
  items: z.array(z.object({ network: z.string(), nats: z.array(z.unknown()).default([]) })).default([]),
});

async function imageCheck(compute: Compute, { variables }: Answers): Promise<CheckResult> {
  const base = { id: 'image', title: 'Image', field: 'variables.IMAGE_ID' };
  const [, project = '/', path] = IMAGE_PATH.exec(variables.IMAGE_ID ?? '') ?? [];
  try {
    return { ...base, status: 'pass', detail: (await compute.get(`${project}${path}`, Named)).name };
  } catch (error) {
    const status = codeOf(error) === 'cloud-not-found' ? 'block' : 'warn';
    return { ...base, status, detail: messageOf(error), fix: 'Choose an image that the service account may use.' };
  }
}

async function networkCheck(compute: Compute, answers: Answers): Promise<CheckResult> {
  const base = { id: 'network', title: 'Outbound network', field: 'variables.GCP_NETWORK_NAME' };
  const [name, region] = [networkOf(answers), answers.variables.GCP_REGION];
  const fix = 'Add Cloud NAT to it, or name a network that does not exist yet.';
  try {
    await compute.get(`/global/networks/${name}`, Named);
  } catch (error) {
    if (codeOf(error) !== 'cloud-not-found') return { ...base, status: 'warn', detail: messageOf(error), fix };
    return { ...base, status: 'pass', detail: `The network ${name} will be created, with Cloud NAT.` };
  }
  try {
    const { items } = await compute.get(`/regions/${region}/routers`, Routers);
    if (items.some(({ network, nats }) => network.endsWith(`/${name}`) && nats.length > 0)) {
      return { ...base, status: 'pass', detail: `The network ${name} has Cloud NAT in ${region}.` };
    }
    const detail = `The network ${name} has no Cloud NAT in ${region}. With no other way out, the machines cannot reach their API server or pull images.`;
    return { ...base, status: 'warn', detail, fix };
  } catch (error) {
    return { ...base, status: 'warn', detail: messageOf(error), fix };
  }
}

export async function checks(answers: Answers, signal: AbortSignal): Promise<CheckResult[]> {
  if (answers.template) return [];
  const compute = await signIn(answers, signal);
  return Promise.all([imageCheck(compute, answers), networkCheck(compute, answers)]);
}
