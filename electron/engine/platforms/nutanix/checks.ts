// What the provider looks up by name, and would otherwise report only once it makes a VM.
import type { Answers } from '../../../../shared/common/answers.ts';
import { type CheckResult, type Finding, pass } from '../../../../shared/common/checks.ts';
import { messageOf } from '../../../../shared/common/errors.ts';
import { poolField, resolvedPools } from '../../../../shared/common/pools.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import { worstOf } from '../cloud/findings.ts';
import { versionFault, versionIn } from '../cloud/image-check.ts';
import { CATEGORIES, CLUSTERS, type Entity, IMAGES, readAll, SUBNETS } from './prism.ts';
import { HONOURS } from './questions.ts';

export const IMAGE = 'NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME';

const LISTINGS: Record<string, { path: string; keeps: (entity: Entity) => boolean }> = {
  // Prism Central lists itself among the clusters.
  NUTANIX_PRISM_ELEMENT_CLUSTER_NAME: {
    path: CLUSTERS,
    keeps: ({ config }) => !config?.clusterFunction?.includes('PRISM_CENTRAL'),
  },
  [IMAGE]: { path: IMAGES, keeps: ({ type }) => type !== 'ISO_IMAGE' },
  NUTANIX_SUBNET_NAME: { path: SUBNETS, keeps: () => true },
};

const UNCHECKED: CheckResult = {
  id: 'certificate',
  title: 'Prism Central’s certificate',
  status: 'warn',
  detail: 'It is not checked.',
  fix: 'Give its CA certificate in NUTANIX_ADDITIONAL_TRUST_BUNDLE, and turn the check on.',
  field: 'variables.NUTANIX_INSECURE',
};

/** What that variable may be set to. */
export async function namesFor(variable: string, answers: Answers, signal: AbortSignal): Promise<string[]> {
  const listing = LISTINGS[variable];
  const entities = listing ? (await readAll(listing.path, answers, signal)).filter(listing.keeps) : [];
  return [...new Set(entities.flatMap(({ name }) => name || []))].toSorted();
}

/** The cluster's answer, and each pool's. `judge` says what is wrong with one that exists. */
async function checkNamed(
  variable: string,
  noun: string,
  answers: Answers,
  signal: AbortSignal,
  judge?: (name: string) => Finding | undefined,
): Promise<Finding> {
  const names = await namesFor(variable, answers, signal);
  function findingFor({ variables: { [variable]: name = '' } }: Pick<Answers, 'variables'>): Finding {
    if (names.includes(name)) return judge?.(name) ?? pass(name);
    const detail = `Prism Central has no ${noun} called ${JSON.stringify(name)}.${suggestion(name, names)}`;
    return { status: 'block', detail, fix: 'Name one that this user can see.' };
  }
  return worstOf([
    { ...findingFor(answers), field: `variables.${variable}` },
    ...resolvedPools(answers, HONOURS).map((pool, index) => ({
      ...findingFor(pool),
      field: poolField(answers, HONOURS, index, variable),
    })),
  ]);
}

export function checkImage(answers: Answers, signal: AbortSignal): Promise<Finding> {
  return checkNamed(IMAGE, 'image', answers, signal, (name) => versionFault(answers, IMAGE, name, versionIn(name)));
}

/** The provider makes no category of the user's, and gives up on a machine that names a missing one. */
async function checkCategories(answers: Answers, signal: AbortSignal): Promise<Finding> {
  const tags = Object.entries(answers.tags ?? {});
  for (const [key, value] of tags) {
    const found = await readAll(CATEGORIES, answers, signal, `key eq '${key}' and value eq '${value}'`);
    if (found.length > 0) continue;
    const detail = `Prism Central has no category ${JSON.stringify(key)} with the value ${JSON.stringify(value)}.`;
    return { status: 'block', detail, fix: 'Create it there, or name one that exists.', field: `tags.${key}` };
  }
  return pass(tags.map((pair) => pair.join(': ')).join(', '));
}

export async function checks(answers: Answers, signal: AbortSignal): Promise<CheckResult[]> {
  const trust = answers.variables.NUTANIX_INSECURE === 'true' ? [UNCHECKED] : [];
  // A template of the user's chooses these in its own way.
  if (answers.template) return trust;
  const result = async (id: string, title: string, finding: Promise<Finding>): Promise<CheckResult> => ({
    id,
    title,
    // A user who may build need not be allowed to list everything.
    ...(await finding.catch(notChecked)),
  });
  const element = 'Prism Element cluster';
  const found = [
    result('prism-element', element, checkNamed('NUTANIX_PRISM_ELEMENT_CLUSTER_NAME', element, answers, signal)),
    result('image', 'Image', checkImage(answers, signal)),
    result('subnet', 'Subnet', checkNamed('NUTANIX_SUBNET_NAME', 'subnet', answers, signal)),
  ];
  if (Object.keys(answers.tags ?? {}).length > 0)
    found.push(result('categories', 'Categories', checkCategories(answers, signal)));
  return [...trust, ...(await Promise.all(found))];
}

function notChecked(error: unknown): Finding {
  return { status: 'warn', detail: `Not checked. ${messageOf(error)}`, fix: 'Make sure of it yourself.' };
}
