// The objects of a cluster in a cloud: from the platform's own template, or from a clusterctl template.
import type { Answers, FieldProblem, Plan, Shape } from '../../../../shared/common/answers.ts';
import { InputError, refuseProblems } from '../../../../shared/common/errors.ts';
import { CLUSTER_NAMESPACE, isCluster, isClusterClass } from '../../../../shared/node/kube/cluster-api.ts';
import { groupOf, identityOf, type Manifest } from '../../../../shared/node/kube/objects.ts';
import { describeAddon, NO_ADDONS, wantedIn } from '../../addons/addon.ts';
import { broughtBy } from '../../templates/brought.ts';
import { missingClass, patchProblems } from '../../templates/cluster-class.ts';
import { fixedBy, otherShape } from '../../templates/fixed.ts';
import { templatePlan } from '../../templates/plan.ts';
import { questionsOf, suppliedVariables } from '../../templates/questions.ts';
import { readTemplate, type Template } from '../../templates/read.ts';
import { intoNamespace, render } from '../../templates/render.ts';
import { badTemplate } from '../../templates/syntax.ts';
import { withPatches } from '../kubeadm/patches.ts';
import { KUBEADM_QUESTIONS, podNetworkOf } from '../kubeadm/questions.ts';
import type { Platform, Provider } from '../platform.ts';
import {
  accountQuestions,
  type PlatformInfo,
  type Question,
  withDefaults,
} from '../../../../shared/common/platforms.ts';
import { ADDON_VARIABLES } from './addon-questions.ts';
import { NO_STORAGE } from './storage.ts';

/** Given variables win over derived ones, except for the account's, which a template wants in their derived form. */
async function givenAndDerived(
  info: PlatformInfo,
  provider: Provider,
  answers: Answers,
  onlyChecking: boolean,
): Promise<Record<string, string>> {
  let derived: Record<string, string>;
  try {
    derived = await provider.derivedVariables(withDefaults(answers, info));
  } catch (error) {
    if (!onlyChecking) throw error;
    // What is wrong with the account is reported at the account's own fields.
    derived = Object.fromEntries((provider.derivedNames ?? []).map((name) => [name, 'unknown']));
  }
  const isAccount = (name: string): boolean => accountQuestions(info).some(({ variable }) => variable === name);
  const given = Object.entries(answers.variables).filter(([name]) => !(name in derived && isAccount(name)));
  return { ...derived, ...Object.fromEntries(given) };
}

async function givenTemplate({ templates }: Platform, answers: Answers): Promise<Template | undefined> {
  const path = templates && (answers.template ?? (await templates.file?.()));
  return path ? readTemplate(path) : undefined;
}

const knownQuestions = ({ questions }: PlatformInfo): Question[] =>
  [...questions, ...KUBEADM_QUESTIONS].filter(({ variable }) => !ADDON_VARIABLES.includes(variable));

/** Without the account's questions, and not requiring what is worked out from the account. */
export async function templateQuestions({ info, templates }: Platform, path: string): Promise<Question[]> {
  const account = accountQuestions(info);
  const derived = (await templates?.provider())?.derivedNames ?? [];
  return questionsOf(await readTemplate(path), knownQuestions(info))
    .filter(({ variable }) => !account.some((question) => question.variable === variable))
    .map((question) => {
      if (!derived.includes(question.variable)) return question;
      return { ...question, required: false, advanced: true, placeholder: 'Taken from the account' };
    });
}

/** The objects of the clusterctl template. Nothing when the platform makes its own manifests. */
export async function templateObjects(
  platform: Platform,
  answers: Answers,
  onlyChecking = false,
): Promise<Manifest[] | undefined> {
  const { info, templates } = platform;
  const template = await givenTemplate(platform, answers);
  if (!templates || !template) return undefined;
  const known = knownQuestions(info);
  const defaults = questionsOf(template, known).map((question) => [question.variable, question.default] as const);
  const values = {
    ...Object.fromEntries(defaults),
    ...(await givenAndDerived(info, await templates.provider(), answers, onlyChecking)),
    ...suppliedVariables(answers),
  };
  const secrets = known.filter(({ secret }) => secret).map(({ variable }) => variable);
  const objects = render(template, values, secrets).map((object) => intoNamespace(object, CLUSTER_NAMESPACE));
  checkCluster(objects, answers.name);
  refuseProblems(patchProblems(objects, answers.variables));
  // Of two definitions, applying them in turn would leave the later.
  return [...new Map(objects.map((object) => [identityOf(object), object])).values()];
}

function checkCluster(objects: readonly Manifest[], name: string): void {
  const names = objects.flatMap((object) => (isCluster(object) ? [object.metadata.name] : []));
  if (names.length !== 1) throw badTemplate(`A template must hold one Cluster, and this holds ${names.length}.`);
  if (names[0] !== name) {
    throw badTemplate(`Its Cluster is named "${names[0]}", not "${name}". Name it \${CLUSTER_NAME}.`);
  }
  const lacking = missingClass(objects);
  if (lacking !== undefined) {
    throw badTemplate(
      `Its Cluster needs the ClusterClass "${lacking}". Add that to the template, or put its file beside it as the only clusterclass-*.yaml.`,
    );
  }
}

/** The template's definition of one of the platform's credentials wins, and takes the spec fields that it lacks. */
function withCredentials(credentials: Manifest[], objects: Manifest[]): Manifest[] {
  const rest = new Set(objects);
  const merged = credentials.map((ours) => {
    const theirs = objects.find(
      (object) =>
        groupOf(object) === groupOf(ours) &&
        object.kind === ours.kind &&
        object.metadata.name === ours.metadata.name &&
        (ours.metadata.namespace ?? CLUSTER_NAMESPACE) === CLUSTER_NAMESPACE,
    );
    if (!theirs) return ours;
    rest.delete(theirs);
    if (!ours.spec || theirs.apiVersion !== ours.apiVersion) return theirs;
    return { ...theirs, spec: { ...ours.spec, ...(theirs.spec as object) } };
  });
  return [...merged, ...rest];
}

/** An object comes before those that refer to it. The Cluster comes last, since it starts the provisioning. */
function rank(object: Manifest): number {
  if (object.kind === 'Namespace') return 0;
  if (object.apiVersion === 'v1') return 1;
  if (object.kind.endsWith('Identity')) return 2;
  if (isCluster(object)) return 5;
  return isClusterClass(object) ? 4 : 3;
}

/** `answers` come without the platform's defaults, over which a template's own take precedence. */
export async function cloudManifests(platform: Platform, provider: Provider, answers: Answers): Promise<Manifest[]> {
  const filled = withDefaults(answers, platform.info);
  const objects = (await templateObjects(platform, answers)) ?? (await provider.template(filled));
  const all = withPatches(withCredentials(await provider.credentials(filled), objects), answers);
  return all.toSorted((one, other) => rank(one) - rank(other));
}

/** Why the answers and a clusterctl template make no manifests. */
export async function templateProblems(platform: Platform, answers: Answers): Promise<FieldProblem[]> {
  try {
    await templateObjects(platform, answers, true);
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems ?? [{ field: 'template', message: error.message }];
  }
}

/** The counts and the version that a clusterctl template ignores, with what it has in their place. */
export async function fixedAnswers(platform: Platform, answers: Answers): Promise<Partial<Shape>> {
  const [template, objects = [], others = []] = await Promise.all([
    givenTemplate(platform, answers),
    templateObjects(platform, answers, true),
    templateObjects(platform, { ...answers, ...otherShape(answers) }, true),
  ]);
  return template ? fixedBy(template, objects, others) : {};
}

/** The user has turned the pod network off, and no template brings one. Its nodes cannot become Ready. */
export async function lacksPodNetwork(platform: Platform, answers: Answers): Promise<boolean> {
  if (podNetworkOf(answers) !== 'none') return false;
  return !broughtBy((await templateObjects(platform, answers)) ?? []).includes('network');
}

const noNetwork = ({ variables }: Answers): string =>
  `The cluster will have no pod network. Install a CNI plugin for the range ${variables.POD_CIDR}: until then, no node is Ready and DNS does not run.`;

/** What will be created and billed. */
export async function planOf(platform: Platform, answers: Answers): Promise<Plan> {
  const { info, templates } = platform;
  const filled = withDefaults(answers, info);
  const wanted = wantedIn((await platform.addons?.(filled)) ?? NO_ADDONS, filled);
  const addons = wanted.map((addon) => describeAddon(addon, filled));
  if (!templates) return { resources: [], addons, mustAdd: [] };
  const objects = await templateObjects(platform, answers);
  const plan = objects
    ? templatePlan(
        objects,
        wanted.flatMap(({ role }) => role ?? []),
      )
    : (await templates.provider()).plan(filled);
  const lacksNetwork = !objects && podNetworkOf(filled) === 'none';
  const lacksStorage = !objects && !wanted.some(({ name }) => name === 'storage');
  return {
    resources: plan.resources.filter(({ count }) => count > 0),
    addons: [...addons, ...plan.addons],
    mustAdd: [...plan.mustAdd, ...(lacksNetwork ? [noNetwork(filled)] : []), ...(lacksStorage ? [NO_STORAGE] : [])],
  };
}
