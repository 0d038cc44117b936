import * as z from 'zod';
import type { Choice } from '../../../../shared/common/platforms.ts';
import type { Account } from '../account.ts';
import { runChecks } from './checks.ts';
import { findAccounts } from './find.ts';
import { Image, imageAt, isUsable, offersOf, regionNamed, versionOf } from './inventory.ts';
import { checkImages, placementOf } from './machine-checks.ts';
import { checkName } from './name-check.ts';
import { findNetwork, rangesOf } from './network-checks.ts';
import { Named, type Session, signIn } from './session.ts';

const ServiceAccount = z.object({
  email: z.string(),
  displayName: z.string().optional(),
  disabled: z.boolean().optional(),
});

async function serviceAccounts({ list, project }: Session): Promise<Choice[]> {
  return (await list('iam', `projects/${project}/serviceAccounts`, 'accounts', ServiceAccount))
    .filter(({ disabled }) => !disabled)
    .map(({ email, displayName }) => ({ value: email, label: email, detail: displayName }));
}

const LISTERS: Record<string, (session: Session) => Promise<Choice[]>> = {
  GCP_REGION: async ({ list, project }) =>
    (await list('compute', `projects/${project}/regions`, 'items', Named)).map(({ name }) => ({
      value: name,
      label: name,
    })),
  async IMAGE_ID({ list, project }) {
    const path = `projects/${project}/global/images`;
    const images = (await list('compute', path, 'items', Image)).filter(isUsable);
    return images.map((image) => ({ value: `${path}/${image.name}`, label: image.name, detail: versionOf(image) }));
  },
  GCP_CONTROL_PLANE_SERVICE_ACCOUNT: serviceAccounts,
  GCP_NODE_SERVICE_ACCOUNT: serviceAccounts,
};

export const account: Account = {
  find: findAccounts,
  async test(answers, signal) {
    const session = await signIn(answers, signal);
    const { name } = await session.get('?fields=name', Named);
    return { status: 'connected', identity: `${session.who} in the project ${name}` };
  },
  list: async (variable, answers, signal) => (await LISTERS[variable]?.(await signIn(answers, signal))) ?? [],
  checks: async (answers, signal, objects) => runChecks(await signIn(answers, signal), answers, objects),
  checkName,
  async checkImage(answers, signal) {
    const session = await signIn(answers, signal);
    return checkImages(session, answers, await placementOf(session, answers));
  },
  async imageVersions(answers, signal) {
    const image = await imageAt(await signIn(answers, signal), answers.variables.IMAGE_ID);
    return [(image && versionOf(image)) ?? []].flat();
  },
  async zones(answers, pool, signal) {
    const session = await signIn(answers, signal);
    const region = await regionNamed(session, answers.variables.GCP_REGION);
    return region ? [...(await offersOf(session, region, pool.machineType)).keys()] : [];
  },
  site: async (answers, signal) =>
    answers.template ? [] : rangesOf(await findNetwork(await signIn(answers, signal), answers)),
};
