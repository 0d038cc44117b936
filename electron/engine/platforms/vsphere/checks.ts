// What the provider takes for granted, and would otherwise report only once it tries to clone.
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type CheckResult, type Finding } from '../../../../shared/common/checks.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import { proxyFromEnvironment } from '../../../../shared/node/http/proxy.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { serverCertificate } from '../cloud/http.ts';
import { choicesAmong, freeGib, GIB } from './choices.ts';
import { type Item, itemsCalled, itemsOf, KINDS, type PickedVariable, readInventory } from './inventory.ts';
import { bareHost, serverOf } from './server.ts';
import { child, children, Session, textOf } from './session.ts';

const MOST_NAMED = 8;
/** What the provider looks for when the answer is left out. It must find exactly one. */
const FALLBACKS: Partial<Record<PickedVariable, string>> = {
  VSPHERE_RESOURCE_POOL: '*/Resources',
  VSPHERE_DATASTORE: '*',
};

function resultFor(variable: PickedVariable, finding: Finding): CheckResult {
  const { noun } = KINDS[variable];
  const title = noun.charAt(0).toUpperCase() + noun.slice(1);
  return { id: noun.toLowerCase().replaceAll(' ', '-'), title, field: `variables.${variable}`, ...finding };
}

/** The one item that an answer names, or why there is not exactly one. */
function locate(variable: PickedVariable, answers: Answers, inventory: Item[], datacenter: string): Item | Finding {
  const kind = KINDS[variable];
  const given = answers.variables[variable];
  const all = itemsOf(inventory, kind, datacenter);
  const found = itemsCalled(given ?? FALLBACKS[variable] ?? '', all, datacenter + kind.relativeTo);
  if (found[0] && found.length === 1) return found[0];
  const options =
    found.length > 0 ? found.map(({ path }) => path) : choicesAmong(variable, all).map(({ value }) => value);
  const place = datacenter || 'This vCenter';
  const called = given ? ` called ${JSON.stringify(given)}` : ' to fall back on';
  const named = options.slice(0, MOST_NAMED).join(', ') + (options.length > MOST_NAMED ? ', …' : '');
  return {
    status: 'block',
    detail:
      found.length > 0
        ? `${place} has ${found.length} ${kind.noun}s${called}.`
        : `${place} has no ${kind.noun}${called} that this user can see.${given ? suggestion(given, options) : ''}`,
    fix: named ? `Set ${variable} to one of: ${named}.` : `Add a ${kind.noun}, or give this user access to one.`,
  };
}

interface Clone {
  isLinked: boolean;
  templateGib: number;
}

async function cloneOf(session: Session, template: Item, { variables }: Answers): Promise<Clone> {
  const properties = await session.propertiesOf(template, ['snapshot', 'config.hardware.device']);
  const sizes = children(properties['config.hardware.device'], 'VirtualDevice').map((device) =>
    Number(textOf(child(device, 'capacityInKB'))),
  );
  return {
    isLinked: variables.VSPHERE_CLONE_MODE !== 'fullClone' && Boolean(child(properties.snapshot, 'currentSnapshot')),
    templateGib: Math.ceil(((sizes.find(Boolean) ?? 0) * 1024) / GIB),
  };
}

function checkTemplate({ name, path }: Item, { isLinked, templateGib }: Clone, answers: Answers): Finding {
  const diskGib = Number(answers.variables.VSPHERE_DISK_GIB);
  if (!answers.template && !isLinked && templateGib > diskGib) {
    return block(
      'VSPHERE_DISK_GIB',
      `The disk of ${path} is ${templateGib} GiB, and a clone cannot shrink it to ${diskGib} GiB.`,
      `Set VSPHERE_DISK_GIB to ${templateGib} or more.`,
    );
  }
  const version = /v1\.\d+\.\d+/.exec(name)?.[0];
  if (version && version !== answers.kubernetesVersion) {
    return {
      status: 'warn',
      detail: `By its name, ${path} holds Kubernetes ${version}, but the cluster is to run ${answers.kubernetesVersion}.`,
      fix: `Choose a template for ${answers.kubernetesVersion}, or change the cluster’s version.`,
    };
  }
  return { status: 'pass', detail: answers.template ? path : `${path}, for ${isLinked ? 'linked' : 'full'} clones` };
}

function checkDatastore(datastore: Item, answers: Answers): Finding {
  const fix = 'Choose another datastore, or put this one right.';
  if (textOf(datastore.properties['summary.accessible']) === 'false')
    return { status: 'block', detail: `${datastore.path} is not accessible.`, fix };
  const detail = `${datastore.path} has ${freeGib(datastore)} GiB free`;
  const needed = (answers.controlPlanes + answers.workers) * Number(answers.variables.VSPHERE_DISK_GIB);
  return !answers.template && needed > freeGib(datastore)
    ? { status: 'warn', detail: `${detail}, and the machines’ disks can grow to ${needed} GiB.`, fix }
    : { status: 'pass', detail };
}

function isLookedUp(variable: PickedVariable, { variables, template }: Answers): boolean {
  if (variables[variable]) return true;
  if (template || !FALLBACKS[variable]) return false;
  return !(variable === 'VSPHERE_DATASTORE' && variables.VSPHERE_STORAGE_POLICY);
}

async function inventoryChecks(session: Session, answers: Answers): Promise<CheckResult[]> {
  if (!isLookedUp('VSPHERE_DATACENTER', answers)) return [];
  const inventory = await readInventory(session, Object.values(KINDS));
  const datacenter = locate('VSPHERE_DATACENTER', answers, inventory, '');
  if ('status' in datacenter) return [resultFor('VSPHERE_DATACENTER', datacenter)];
  const check = async (variable: PickedVariable): Promise<Finding> => {
    const item = variable === 'VSPHERE_DATACENTER' ? datacenter : locate(variable, answers, inventory, datacenter.path);
    if ('status' in item) return item;
    if (variable === 'VSPHERE_TEMPLATE') return checkTemplate(item, await cloneOf(session, item, answers), answers);
    return variable === 'VSPHERE_DATASTORE' ? checkDatastore(item, answers) : { status: 'pass', detail: item.path };
  };
  const variables = (Object.keys(KINDS) as PickedVariable[]).filter((variable) => isLookedUp(variable, answers));
  return Promise.all(variables.map(async (variable) => resultFor(variable, await check(variable))));
}

const CERTIFICATE = { id: 'certificate', title: 'vCenter’s certificate' };

type ClusterSpec = { thumbprint?: string; template?: { spec?: ClusterSpec } } | undefined;

function lacksThumbprint(manifests: readonly Manifest[]): boolean {
  // A ClusterClass may set it by a patch, which is text to us.
  const isPatchedIn = manifests.some(
    ({ kind, spec }) => kind === 'ClusterClass' && JSON.stringify(spec).includes('thumbprint'),
  );
  return manifests.some((object) => {
    const spec = object.spec as ClusterSpec;
    if (object.kind === 'VSphereCluster') return !spec?.thumbprint;
    return object.kind === 'VSphereClusterTemplate' && !isPatchedIn && !spec?.template?.spec?.thumbprint;
  });
}

/** The cases in which the provider would not hold vCenter to the approved thumbprint. */
async function trustChecks(answers: Answers, signal: AbortSignal, objects: Manifest[]): Promise<CheckResult[]> {
  const url = serverOf(answers);
  const { certificate, verifyError } = await serverCertificate(url, { signal });
  if (certificate.validToDate < new Date()) {
    const detail = `It expired on ${certificate.validTo}, and the provider refuses it even with a thumbprint.`;
    return [{ ...CERTIFICATE, status: 'block', detail, fix: 'Have it renewed, and approve the new one.' }];
  }
  if (verifyError && proxyFromEnvironment(url)) {
    const detail =
      'vCenter is reached through a proxy, where the provider cannot trust a certificate by its thumbprint.';
    const fix = `Add ${bareHost(url)} to NO_PROXY, or add vCenter’s CA to this computer’s trust store.`;
    return [{ ...CERTIFICATE, status: 'block', detail, fix }];
  }
  if (lacksThumbprint(objects)) {
    const detail =
      'Your template sets no thumbprint, so the provider would send the password to any server that answers.';
    const fix = "Add thumbprint: '${VSPHERE_TLS_THUMBPRINT}' to the spec of its VSphereCluster.";
    return [{ ...CERTIFICATE, status: 'block', detail, fix, field: 'template' }];
  }
  return [];
}

export async function checks(answers: Answers, signal: AbortSignal, objects: Manifest[]): Promise<CheckResult[]> {
  await using session = await Session.open(answers, signal);
  return [...(await trustChecks(answers, signal, objects)), ...(await inventoryChecks(session, answers))];
}
