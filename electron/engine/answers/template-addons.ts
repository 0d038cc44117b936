// A new cluster from the user's own template keeps the add-ons that the template does not bring. Their names go into
// its answers, so a cluster that was stored without them never gets any unasked.
import { isDeepStrictEqual } from 'node:util';
import type { Answers } from '../../../shared/common/answers.ts';
import { refuseProblems } from '../../../shared/common/errors.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import type { Addon } from '../addons/addon.ts';
import { templateObjects } from '../platforms/cloud/manifests.ts';
import { platformNamed } from '../platforms/index.ts';
import { broughtBy } from '../templates/brought.ts';
import { rangesIn } from './free-ranges.ts';

/** Both ways in which kubeadm's objects give an argument. */
const EXTERNAL_CLOUD = /"cloud-provider"(?::|,"value":)"external"/;

/** With the template's pod range as POD_CIDR, where add-ons read it. Nothing if it has none, or uses that name otherwise. */
async function withPodRange(answers: Answers, objects: readonly Manifest[]): Promise<Answers | undefined> {
  const { POD_CIDR } = rangesIn(objects);
  if (!POD_CIDR) return undefined;
  const ranged = { ...answers, variables: { ...answers.variables, POD_CIDR } };
  const again = await templateObjects(platformNamed(answers.platform), ranged, true).catch(() => undefined);
  return isDeepStrictEqual(again, objects) ? ranged : undefined;
}

/** The add-ons that a new cluster keeps without naming them, and its answers with the pod range that those need. */
async function keptAddons(given: Answers): Promise<{ names: string[]; answers: Answers }> {
  const platform = platformNamed(given.platform);
  const objects = given.template ? await templateObjects(platform, given, true) : undefined;
  // A managed control plane, such as EKS, comes with all of them.
  if (!objects?.some(({ kind }) => kind.startsWith('KubeadmControlPlane'))) return { names: [], answers: given };
  const filled = withDefaults({ ...given, template: undefined }, platform.info);
  const { defaults = [] } = (await platform.addons?.(filled)) ?? {};
  const brought = broughtBy(objects);
  const ranged = await withPodRange(given, objects);
  const isExternal = EXTERNAL_CLOUD.test(JSON.stringify(objects));
  const fits = {
    network: ranged !== undefined,
    cloudController: given.variables.CLOUD_CONTROLLER !== 'none' && isExternal,
    // A disk driver finds a node's machine by what the cloud controller has written.
    storage: isExternal || given.variables.CLUSTER_STORAGE === 'local-path',
  };
  const isKept = ({ role, needs = [] }: Addon): boolean =>
    role !== undefined && fits[role] && !brought.includes(role) && needs.every((name) => filled.variables[name]);
  const names = defaults.filter(isKept).map(({ name }) => name);

  const network = defaults.find(({ role }) => role === 'network')?.name;
  const isListed = given.addons?.some(({ name }) => name === network) ?? false;
  if (network && !names.includes(network) && (isListed ? !ranged : given.variables.POD_NETWORK === network)) {
    const message = ranged
      ? `The template seems to bring a pod network. Leave this out, or list ${network} under "addons" to have both.`
      : `${network} needs an IPv4 range in the template’s Cluster, at spec.clusterNetwork.pods.cidrBlocks.`;
    refuseProblems([{ field: 'variables.POD_NETWORK', message }]);
  }
  return { names, answers: names.length > 0 || isListed ? (ranged ?? given) : given };
}

export async function withKeptAddons(given: Answers): Promise<Answers> {
  const { names, answers } = await keptAddons(given);
  const all = new Set([...names, ...(answers.addons ?? []).map(({ name }) => name)]);
  return all.size > 0 ? { ...answers, addons: Array.from(all, (name) => ({ name })) } : answers;
}

/** For a command line, which cannot list add-ons and would keep these anyway. */
export async function withoutKeptAddons(answers: Answers): Promise<Answers> {
  const { names } = await keptAddons(answers);
  return answers.addons?.every(({ name }) => names.includes(name)) ? { ...answers, addons: undefined } : answers;
}
