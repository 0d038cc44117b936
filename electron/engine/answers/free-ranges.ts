// The pod and Service networks of a new cluster. A default range that had to move becomes an answer, so it is recorded.
import { lookup } from 'node:dns/promises';
import type { Answers } from '../../../shared/common/answers.ts';
import { isCluster } from '../../../shared/node/kube/cluster-api.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import type { SiteRange } from '../platforms/account.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import { templateObjects } from '../platforms/cloud/manifests.ts';
import { fitRanges, type Ranges, siteRange } from '../platforms/cloud/site.ts';
import { platformNamed } from '../platforms/index.ts';
import { isRange } from '../platforms/ranges.ts';
import { callAccount } from './account.ts';
import { VARIABLE_PREFIX } from './draft.ts';
import { refuseProblems } from '../../../shared/common/errors.ts';
import { questionsFor } from './questions.ts';

const LIMIT_S = 60;

type Networks = Partial<Record<'pods' | 'services', { cidrBlocks?: unknown }>>;
type Spec = { clusterNetwork?: Networks; controlPlaneEndpoint?: { host?: unknown } } | undefined;

export function rangesIn(objects: readonly Manifest[]): Ranges {
  const networks = (objects.find((object) => isCluster(object))?.spec as Spec)?.clusterNetwork;
  const first = (part: keyof Networks): string | undefined =>
    [networks?.[part]?.cidrBlocks].flat().map(String).find(isRange);
  return { POD_CIDR: first('pods'), SERVICE_CIDR: first('services') };
}

function endpointsIn(objects: readonly Manifest[]): SiteRange[] {
  return objects.flatMap(({ spec }) => {
    const host = (spec as Spec)?.controlPlaneEndpoint?.host;
    return siteRange('the API server’s address', typeof host === 'string' ? host : undefined);
  });
}

/** A name that does not resolve here, as behind a proxy, tells nothing. */
async function resolved({ what, at }: SiteRange): Promise<SiteRange[]> {
  if (isRange(at)) return [{ what, at }];
  const found = await lookup(at, { family: 4, all: true }).catch(() => []);
  return found.map(({ address }) => ({ what, at: address }));
}

/** Throws if a range that cannot move overlaps the site. DNS and the account are asked only if there is a `signal`. */
export async function withFreeRanges(answers: Answers, signal?: AbortSignal): Promise<Answers> {
  const platform = platformNamed(answers.platform);
  const { templates, info } = platform;
  if (!templates?.site) return answers;
  const filled = withDefaults(answers, info);
  const objects = await templateObjects(platform, answers, true);
  const told = [...templates.site(filled), ...endpointsIn(objects ?? [])];
  const site = signal
    ? await callAccount(answers, signal, LIMIT_S, async (account, whole, limited) =>
        (await Promise.all([...told.map(resolved), account.site?.(whole, limited) ?? []])).flat(),
      )
    : told;

  const asked = (await questionsFor(answers)).map(({ variable }) => variable);
  const isDefault = (variable: string): boolean => asked.includes(variable) && !answers.variables[variable];
  const fit = fitRanges(objects ? rangesIn(objects) : filled.variables, isDefault, site);
  const settled = { ...answers, variables: { ...answers.variables, ...fit.moved } };
  // A template need not put the variable where its name suggests.
  const again = objects && Object.keys(fit.moved).length > 0 && (await templateObjects(platform, settled, true));
  const { problems } = again ? fitRanges(rangesIn(again), () => false, site) : fit;
  refuseProblems(
    problems.map((one) =>
      asked.includes(one.field.slice(VARIABLE_PREFIX.length)) ? one : { ...one, field: 'template' },
    ),
    (field) => field.replace(VARIABLE_PREFIX, ''),
  );
  return settled;
}
