import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { answersIn, type FoundAccount } from '../../../../shared/common/platforms.ts';
import type { Account } from '../account.ts';
import { runChecks } from './checks.ts';
import { checkImages, imageVersions } from './image-check.ts';
import { findLogins } from './login-profile.ts';
import { checkName } from './name-check.ts';
import { findNetwork } from './network-check.ts';
import { newRange } from './network.ts';
import { QUESTIONS, usesLogin, WITH_CERTIFICATE, WITH_SECRET } from './questions.ts';
import { openSubscription } from './resource-manager.ts';
import { settle } from './settle.ts';
import { sizesIn } from './sizes.ts';

const Subscription = z.object({ displayName: z.string(), state: z.string() });
const Locations = z.object({
  value: z.array(
    z.object({
      name: z.string(),
      displayName: z.string(),
      metadata: z.object({ regionType: z.string().optional() }).optional(),
    }),
  ),
});

async function read<Shape>(
  answers: Answers,
  path: string,
  shape: z.ZodType<Shape>,
  signal: AbortSignal,
): Promise<Shape> {
  return (await openSubscription(answers, signal)).get(`${path}?api-version=2022-12-01`, shape);
}

function inEnvironment(env: NodeJS.ProcessEnv): FoundAccount[] {
  const given: NodeJS.ProcessEnv = {
    ...env,
    AZURE_CLIENT_ID: env.AZURE_CLIENT_ID || env.AZURE_CLIENT_ID_USER_ASSIGNED_IDENTITY,
  };
  const ways = [
    { type: WITH_SECRET, proof: 'AZURE_CLIENT_SECRET', words: 'a client secret' },
    { type: WITH_CERTIFICATE, proof: 'AZURE_CLIENT_CERTIFICATE_PATH', words: 'a certificate' },
  ];
  const proven = ways.filter(({ proof }) => given[proof]);
  if (!given.AZURE_CLIENT_ID) return [];
  return (proven.length > 0 ? proven : [{ type: WITH_SECRET, words: 'its secret still to be given' }]).map(
    ({ type, words }) => {
      const asked = QUESTIONS.filter(({ when }) => !when || when.is.includes(type));
      return {
        label: `Application ${given.AZURE_CLIENT_ID}, with ${words}`,
        source: 'the environment',
        variables: { ...answersIn(given, asked), CLUSTER_IDENTITY_TYPE: type },
      };
    },
  );
}

export const account: Account = {
  find: async (env) => [...inEnvironment(env), ...(await findLogins(env))],

  async test(answers, signal) {
    const { displayName, state } = await read(answers, '', Subscription, signal);
    if (state === 'Disabled' || state === 'Deleted') {
      throw new SlipwayError('cloud-refused', `The subscription "${displayName}" is ${state.toLowerCase()}.`, {
        remedy: 'Reactivate it in the Azure portal, or name another.',
      });
    }
    const who = usesLogin(answers) ? 'Your az login' : `Application ${answers.variables.AZURE_CLIENT_ID}`;
    return { status: 'connected', identity: `${who} in the subscription "${displayName}"` };
  },

  async list(variable, answers, signal) {
    if (variable !== 'AZURE_LOCATION') return [];
    const { value } = await read(answers, '/locations', Locations, signal);
    return value
      .filter(({ metadata }) => metadata?.regionType !== 'Logical')
      .map(({ name, displayName }) => ({ value: name, label: displayName, detail: name }))
      .toSorted((one, other) => one.label.localeCompare(other.label));
  },

  checkName,
  checks: runChecks,
  checkImage: async (answers, signal) => checkImages(await openSubscription(answers, signal), answers, signal),
  imageVersions,
  settle: async (answers, signal) => {
    const subscription = await openSubscription(answers, signal);
    return settle(subscription, answers, sizesIn(subscription, answers));
  },

  async zones(answers, { machineType = '' }, signal) {
    const sizes = await sizesIn(await openSubscription(answers, signal), answers);
    return sizes.get(machineType.toLowerCase())?.zones ?? [];
  },

  async site(answers, signal) {
    if (answers.template) return [];
    const network = await findNetwork(await openSubscription(answers, signal), answers);
    if (!network) return newRange(answers);
    return network.properties.addressSpace.addressPrefixes.map((at) => ({ what: `the network ${network.name}`, at }));
  },
};
