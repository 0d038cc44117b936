import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import type { Choice } from '../../../../shared/common/platforms.ts';
import { addressOf, call, signIn, versioned } from './keystone.ts';

interface Listing {
  service: string;
  url: (base: string) => URL;
  /** Its first page, which holds up to 1000. Anything else can be typed. */
  choices: z.ZodType<Choice[]>;
}

const choice = (name: string, detail?: string): Choice => ({ value: name, label: name, ...(detail && { detail }) });
const nova = (path: string, choices: Listing['choices']): Listing => ({
  service: 'compute',
  url: (base) => new URL(`${base.replace(/\/+$/, '')}/${path}`),
  choices,
});

const FLAVORS = nova(
  'flavors/detail',
  z
    .object({ flavors: z.array(z.object({ name: z.string(), vcpus: z.number(), ram: z.number(), disk: z.number() })) })
    .transform(({ flavors }) =>
      flavors.map(({ name, vcpus, ram, disk }) => choice(name, `${vcpus} vCPUs, ${ram} MiB, ${disk} GiB disk`)),
    ),
);

const LISTINGS: Record<string, Listing> = {
  OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: FLAVORS,
  OPENSTACK_NODE_MACHINE_FLAVOR: FLAVORS,
  OPENSTACK_SSH_KEY_NAME: nova(
    'os-keypairs',
    z
      .object({ keypairs: z.array(z.object({ keypair: z.object({ name: z.string() }) })) })
      .transform(({ keypairs }) => keypairs.map(({ keypair }) => choice(keypair.name))),
  ),
  OPENSTACK_FAILURE_DOMAIN: nova(
    'os-availability-zone',
    z
      .object({ availabilityZoneInfo: z.array(z.object({ zoneName: z.string() })) })
      .transform(({ availabilityZoneInfo }) => availabilityZoneInfo.map(({ zoneName }) => choice(zoneName))),
  ),
  OPENSTACK_IMAGE_NAME: {
    service: 'image',
    url: (base) => versioned(base, 'v2', 'images?status=active&limit=1000'),
    choices: z
      .object({ images: z.array(z.object({ name: z.string().nullish() })) })
      .transform(({ images }) => [...new Set(images.flatMap(({ name }) => name || []))].map((name) => choice(name))),
  },
  OPENSTACK_EXTERNAL_NETWORK_ID: {
    service: 'network',
    url: (base) => versioned(base, 'v2.0', 'networks?router:external=true'),
    choices: z
      .object({ networks: z.array(z.object({ id: z.string(), name: z.string() })) })
      .transform(({ networks }) => networks.map(({ id, name }) => ({ value: id, label: name || id, detail: id }))),
  },
};

export async function listChoices(variable: string, answers: Answers, signal: AbortSignal): Promise<Choice[]> {
  const listing = LISTINGS[variable];
  if (!listing) return [];
  const session = await signIn(answers, signal);
  const base = addressOf(session, listing.service, answers);
  if (!base) {
    throw new SlipwayError('service-missing', `The catalog has no ${listing.service} service for this region.`, {
      remedy: 'Check the region and the kind of endpoints.',
    });
  }
  const { body } = await call(listing.url(base), listing.choices, answers, {
    headers: { 'x-auth-token': session.token },
    signal,
  });
  return body;
}
