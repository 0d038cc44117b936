import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult } from '../../../../shared/common/checks.ts';
import { codeOf, messageOf } from '../../../../shared/common/errors.ts';
import type { FoundAccount } from '../../../../shared/common/platforms.ts';
import type { Account } from '../account.ts';
import { unlessMissing } from '../cloud/name-check.ts';
import { type Compute, signIn } from './compute.ts';
import { readKey } from './key.ts';
import { checkName } from './name-check.ts';
import { IMAGE_PATH, networkOf, NEW_SUBNETS } from './questions.ts';

const Named = z.object({ name: z.string() });
const Page = z.object({ items: z.array(Named).default([]), nextPageToken: z.string().optional() });
const Network = z.object({ subnetworks: z.array(z.string()).default([]) });
const Subnet = z.object({ name: z.string(), ipCidrRange: z.string() });
const MAX_PAGES = 10;

/** The one that Google's libraries would use, then gcloud's, then those in ~/.gcp, where installers keep theirs. */
async function keyFiles(env: NodeJS.ProcessEnv): Promise<string[]> {
  const home = env.HOME ?? homedir();
  const gcloud = env.CLOUDSDK_CONFIG ?? join(env.APPDATA ?? join(home, '.config'), 'gcloud');
  const kept = await readdir(join(home, '.gcp')).catch(() => []);
  const paths = [
    ...(env.GOOGLE_APPLICATION_CREDENTIALS ? [resolve(env.GOOGLE_APPLICATION_CREDENTIALS)] : []),
    join(gcloud, 'application_default_credentials.json'),
    ...kept.filter((name) => name.endsWith('.json')).map((name) => join(home, '.gcp', name)),
  ];
  return [...new Set(paths)];
}

async function usable(source: string, given: Record<string, string>): Promise<FoundAccount[]> {
  const key = await readKey(given).catch(() => undefined);
  return key ? [{ label: key.fields.client_email, source, variables: { ...given, GCP_PROJECT: key.project } }] : [];
}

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

async function checks(answers: Answers, signal: AbortSignal): Promise<CheckResult[]> {
  if (answers.template) return [];
  const compute = await signIn(answers, signal);
  return Promise.all([imageCheck(compute, answers), networkCheck(compute, answers)]);
}

export const account: Account = {
  async find(env) {
    const { GCP_B64ENCODED_CREDENTIALS = '', GCP_PROJECT } = env;
    const project = GCP_PROJECT ? { GCP_PROJECT } : undefined;
    const found = await Promise.all([
      usable('the environment', { ...project, GCP_KEY_FORM: 'text', GCP_B64ENCODED_CREDENTIALS }),
      ...(await keyFiles(env)).map((path) =>
        usable(path, { ...project, GCP_KEY_FORM: 'file', GOOGLE_APPLICATION_CREDENTIALS: path }),
      ),
    ]);
    return found.flat();
  },

  async test(answers, signal) {
    const compute = await signIn(answers, signal);
    const { name } = await compute.get('?fields=name', Named);
    return { status: 'connected', identity: `${compute.email} in the project ${name}` };
  },

  async list(variable, answers, signal) {
    const path = { GCP_REGION: '/regions', IMAGE_ID: '/global/images' }[variable];
    if (!path) return [];
    const compute = await signIn(answers, signal);
    const prefix = variable === 'IMAGE_ID' ? `projects/${compute.project}${path}/` : '';
    const query = new URLSearchParams({ fields: 'items(name),nextPageToken' });
    const names: string[] = [];
    for (let page = 0; page < MAX_PAGES; page++) {
      const { items, nextPageToken } = await compute.get(`${path}?${query.toString()}`, Page);
      names.push(...items.map(({ name }) => name));
      if (!nextPageToken) break;
      query.set('pageToken', nextPageToken);
    }
    return names.map((name) => ({ value: prefix + name, label: name }));
  },

  checks,
  checkName,

  async site(answers, signal) {
    if (answers.template) return [];
    const compute = await signIn(answers, signal);
    const network = await compute.get(`/global/networks/${networkOf(answers)}`, Network).catch(unlessMissing);
    if (!network) return NEW_SUBNETS;
    const inRegion = `/regions/${answers.variables.GCP_REGION}/subnetworks/`;
    const paths = network.subnetworks
      .filter((link) => link.includes(inRegion))
      .map((link) => link.slice(link.indexOf(inRegion)));
    const subnets = await Promise.all(paths.map((path) => compute.get(path, Subnet)));
    return subnets.map(({ name, ipCidrRange }) => ({ what: `the subnet ${name}`, at: ipCidrRange }));
  },
};
