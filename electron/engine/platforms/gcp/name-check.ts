// The provider finds its firewall rules and load balancer by the cluster's name, and its network by a description.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { cannotLook, nameFinding, specIn, unlessMissing } from '../cloud/name-check.ts';
import type { Finding } from '../../../../shared/common/checks.ts';
import { networkOf } from './questions.ts';
import { type Session, signIn } from './session.ts';

const Described = z.object({ description: z.string().optional() });
/** From this length on, the provider names a GKE cluster by a hash. */
const GKE_NAME_LIMIT = 40;

interface Spec {
  project: string;
  region: string;
  network: { name?: string };
  location: string;
  clusterName: string;
}

function resourcesNamedAfter(name: string, region: string | undefined): string[] {
  return [
    `global/firewalls/allow-${name}-cluster`,
    `global/firewalls/allow-${name}-healthchecks`,
    ...['forwardingRules', 'addresses', 'backendServices', 'healthChecks'].map(
      (kind) => `global/${kind}/${name}-apiserver`,
    ),
    ...(region ? [`regions/${encodeURIComponent(region)}/healthChecks/${name}-api-internal`] : []),
  ];
}

async function inGke(session: Session, answers: Answers, objects: Manifest[]): Promise<Finding> {
  const { project, location, clusterName } = specIn<Spec>(objects, 'GCPManagedControlPlane') ?? {};
  const own = objects.find(({ kind }) => kind === 'GCPManagedControlPlane')?.metadata.name;
  const name = clusterName || (own && `${CLUSTER_NAMESPACE}-${own.replaceAll('.', '-')}`);
  if (!project || !location || !name || (!clusterName && name.length >= GKE_NAME_LIMIT))
    return cannotLook(
      answers,
      'Slipway cannot tell from the template what the cluster will be called in Google Cloud.',
    );
  const path = ['projects', project, 'locations', location, 'clusters', name].map(encodeURIComponent).join('/');
  const found = await session.ask('container', path, Described).catch(unlessMissing);
  return nameFinding(answers, `the project ${project}`, found && `The GKE cluster ${name}`);
}

export async function checkName(answers: Answers, objects: Manifest[], signal: AbortSignal): Promise<Finding> {
  const session = await signIn(answers, signal);
  const spec = specIn<Spec>(objects, 'GCPCluster');
  if (answers.template && !spec) return inGke(session, answers, objects);
  const project = spec?.project ?? session.project;
  const network = spec?.network?.name ?? networkOf(answers);
  const get = (path: string): Promise<z.infer<typeof Described> | undefined> =>
    session.get(`projects/${encodeURIComponent(project)}/${path}`, Described).catch(unlessMissing);
  const paths = resourcesNamedAfter(answers.name, spec?.region ?? answers.variables.GCP_REGION);
  const [described, ...found] = await Promise.all(
    [`global/networks/${encodeURIComponent(network)}`, ...paths].map(get),
  );
  const isOwned = described?.description === `capg-cluster-${answers.name}`;
  const taken = isOwned ? `The network ${network}` : paths.find((_, index) => found[index]);
  return nameFinding(answers, `the project ${project}`, taken);
}
