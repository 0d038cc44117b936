// What the provider takes for granted, and would otherwise report only once it tries to clone.
import type { Answers } from '../../../../shared/common/answers.ts';
import { type CheckResult, type Finding, pass } from '../../../../shared/common/checks.ts';
import { toFailure } from '../../../../shared/common/errors.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import { proxyFromEnvironment } from '../../../../shared/node/http/proxy.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { serverCertificate } from '../cloud/http.ts';
import { versionFault, versionIn } from '../cloud/image-check.ts';
import { choicesAmong, freeGib, GIB } from './choices.ts';
import { type MachineGroup, machineGroups } from './groups.ts';
import { type Item, itemsCalled, itemsOf, KINDS, type PickedVariable, readInventory } from './inventory.ts';
import { bareHost, serverOf } from './server.ts';
import { child, children, Session, textOf } from './session.ts';
import { lookUpTags } from './tags.ts';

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
function locate(
  variable: PickedVariable,
  { variables }: Pick<Answers, 'variables'>,
  inventory: Item[],
  datacenter: string,
): Item | Finding {
  const kind = KINDS[variable];
  const given = variables[variable];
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

interface Template {
  path: string;
  hasSnapshot: boolean;
  diskGib: number;
  version: string | undefined;
}

async function describeTemplate(session: Session, item: Item): Promise<Template> {
  const properties = await session.propertiesOf(item, ['snapshot', 'config.hardware.device', 'config.annotation']);
  const sizes = children(properties['config.hardware.device'], 'VirtualDevice').map((device) =>
    Number(textOf(child(device, 'capacityInKB'))),
  );
  // image-builder writes it into an OVA's notes too, which outlast a new name.
  const noted = /Kubernetes (\S+)/.exec(textOf(properties['config.annotation']))?.[1];
  return {
    path: item.path,
    hasSnapshot: Boolean(child(properties.snapshot, 'currentSnapshot')),
    diskGib: Math.ceil(((sizes.find(Boolean) ?? 0) * 1024) / GIB),
    version: versionIn(item.name) ?? versionIn(noted ?? ''),
  };
}

/** `groups` are those that would be cloned from it. */
function checkTemplate(
  { path, hasSnapshot, diskGib, version }: Template,
  groups: MachineGroup[],
  answers: Answers,
): Finding {
  const otherVersion = versionFault(answers, 'VSPHERE_TEMPLATE', path, version);
  if (answers.template || otherVersion?.status === 'block') return otherVersion ?? pass(path);
  const full = groups.filter(({ variables }) => !hasSnapshot || variables.VSPHERE_CLONE_MODE === 'fullClone');
  const shrunk = full.find(({ variables }) => Number(variables.VSPHERE_DISK_GIB) < diskGib);
  if (shrunk) {
    const field = shrunk.fieldOf('VSPHERE_DISK_GIB');
    return {
      status: 'block',
      detail: `The disk of ${path} is ${diskGib} GiB, and a clone cannot shrink it to ${shrunk.variables.VSPHERE_DISK_GIB} GiB.`,
      fix: `Set ${field.replace(/^variables\./, '')} to ${diskGib} or more.`,
      field,
    };
  }
  const kinds = [
    full.length > 0 && 'full clones',
    full.length < groups.length && `linked clones, which keep its ${diskGib} GiB disk`,
  ];
  return otherVersion ?? pass(`${path}, for ${kinds.filter(Boolean).join(' and ')}`);
}

/** `groups` are those whose disks it would hold. */
function checkDatastore(datastore: Item, groups: MachineGroup[]): Finding {
  const fix = 'Choose another datastore, or put this one right.';
  if (textOf(datastore.properties['summary.accessible']) === 'false')
    return { status: 'block', detail: `${datastore.path} is not accessible.`, fix };
  const detail = `${datastore.path} has ${freeGib(datastore)} GiB free`;
  const needed = groups.reduce((sum, { size, variables }) => sum + size * Number(variables.VSPHERE_DISK_GIB), 0);
  return needed > freeGib(datastore)
    ? { status: 'warn', detail: `${detail}, and the machines’ disks can grow to ${needed} GiB.`, fix }
    : { status: 'pass', detail };
}

function isLookedUp(
  variable: PickedVariable,
  { variables, template }: Pick<Answers, 'variables' | 'template'>,
): boolean {
  if (variables[variable]) return true;
  if (template || !FALLBACKS[variable]) return false;
  return !(variable === 'VSPHERE_DATASTORE' && variables.VSPHERE_STORAGE_POLICY);
}

async function inventoryChecks(session: Session, answers: Answers): Promise<CheckResult[]> {
  if (!isLookedUp('VSPHERE_DATACENTER', answers)) return [];
  const inventory = await readInventory(session, Object.values(KINDS));
  const datacenter = locate('VSPHERE_DATACENTER', answers, inventory, '');
  if ('status' in datacenter) return [resultFor('VSPHERE_DATACENTER', datacenter)];
  const groups = answers.template ? [] : machineGroups(answers);
  const find = (variable: PickedVariable, asker: Pick<Answers, 'variables'>): Item | Finding =>
    variable === 'VSPHERE_DATACENTER' ? datacenter : locate(variable, asker, inventory, datacenter.path);
  const check = async (variable: PickedVariable, asker: Pick<Answers, 'variables'>): Promise<CheckResult> => {
    const item = find(variable, asker);
    if ('status' in item) return resultFor(variable, item);
    const users = (): MachineGroup[] =>
      groups.filter((group) => isLookedUp(variable, group) && find(variable, group) === item);
    if (variable === 'VSPHERE_TEMPLATE')
      return resultFor(variable, checkTemplate(await describeTemplate(session, item), users(), answers));
    return resultFor(variable, variable === 'VSPHERE_DATASTORE' ? checkDatastore(item, users()) : pass(item.path));
  };
  const picked = Object.keys(KINDS) as PickedVariable[];
  const ofCluster = picked.filter((variable) => isLookedUp(variable, answers)).map((one) => check(one, answers));
  const ofPools = (answers.pools ?? []).flatMap(({ name, variables = {} }, index) =>
    picked
      .filter((variable) => variables[variable])
      .map(async (variable): Promise<CheckResult> => {
        const { id, title, field, ...finding } = await check(variable, { variables });
        const at = field === `variables.${variable}` ? `pools.${index}.${field}` : field;
        return { ...finding, id: `${id}-${name}`, title: `${title} of ${name}`, field: at };
      }),
  );
  return Promise.all([...ofCluster, ...ofPools]);
}

/** That of the chosen template. The checks report one that cannot be found. */
export async function imageVersions(answers: Answers, signal: AbortSignal): Promise<string[]> {
  await using session = await Session.open(answers, signal);
  const inventory = await readInventory(session, [KINDS.VSPHERE_TEMPLATE]);
  const datacenter = locate('VSPHERE_DATACENTER', answers, inventory, '');
  const template =
    'status' in datacenter ? datacenter : locate('VSPHERE_TEMPLATE', answers, inventory, datacenter.path);
  return 'status' in template ? [] : [(await describeTemplate(session, template)).version ?? []].flat();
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

async function tagChecks(answers: Answers, signal: AbortSignal): Promise<CheckResult[]> {
  const named = Object.entries(answers.tags ?? {}).map((pair) => pair.join(': '));
  if (named.length === 0) return [];
  const finding = await lookUpTags(answers, signal).then(
    () => pass(named.join(', ')),
    (error: unknown): Finding => {
      const { message, remedy, problems: [first] = [] } = toFailure(error);
      return { status: 'block', detail: first?.message ?? message, fix: remedy, field: first?.field ?? 'tags' };
    },
  );
  return [{ id: 'tags', title: 'Tags', ...finding }];
}

export async function checks(answers: Answers, signal: AbortSignal, objects: Manifest[]): Promise<CheckResult[]> {
  await using session = await Session.open(answers, signal);
  return [
    ...(await trustChecks(answers, signal, objects)),
    ...(await inventoryChecks(session, answers)),
    ...(await tagChecks(answers, signal)),
  ];
}
