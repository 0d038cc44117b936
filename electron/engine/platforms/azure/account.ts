import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { answersIn, type FoundAccount } from '../../../../shared/common/platforms.ts';
import type { Account } from '../account.ts';
import { unlessMissing } from '../cloud/name-check.ts';
import { checkImage } from './image-check.ts';
import { checkName } from './name-check.ts';
import { networkOf, NEW_SUBNETS, QUESTIONS, resourceGroupOf, WITH_CERTIFICATE, WITH_SECRET } from './questions.ts';
import { openSubscription } from './resource-manager.ts';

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
const Subnet = z.object({
  name: z.string(),
  properties: z.object({ addressPrefix: z.string().optional(), addressPrefixes: z.array(z.string()).default([]) }),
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
  find: (env) => Promise.resolve(inEnvironment(env)),

  async test(answers, signal) {
    const { displayName, state } = await read(answers, '', Subscription, signal);
    if (state === 'Disabled' || state === 'Deleted') {
      throw new SlipwayError('cloud-refused', `The subscription "${displayName}" is ${state.toLowerCase()}.`, {
        remedy: 'Reactivate it in the Azure portal, or name another.',
      });
    }
    const identity = `Application ${answers.variables.AZURE_CLIENT_ID} in the subscription "${displayName}"`;
    return { status: 'connected', identity };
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
  checkImage,

  async site(answers, signal) {
    if (answers.template) return [];
    const network = `/resourceGroups/${resourceGroupOf(answers)}/providers/Microsoft.Network/virtualNetworks/${networkOf(answers)}`;
    const subscription = await openSubscription(answers, signal);
    const subnets = await subscription.list(`${network}/subnets?api-version=2023-09-01`, Subnet).catch(unlessMissing);
    if (!subnets) return NEW_SUBNETS;
    return subnets.flatMap(({ name, properties: { addressPrefix = [], addressPrefixes } }) =>
      [addressPrefix, addressPrefixes].flat().map((at) => ({ what: `the subnet ${name}`, at })),
    );
  },
};
