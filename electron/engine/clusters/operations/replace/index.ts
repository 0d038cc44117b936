// Deletes one Machine, and waits for its group to make another.
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import type { MachineList, MachineSummary } from '../../../../../shared/common/machines.ts';
import type { RequestFor } from '../../../../../shared/common/requests.ts';
import { MACHINE_DEPLOYMENT } from '../../../../../shared/node/kube/cluster-api.ts';
import { conditionOf } from '../../../../../shared/node/kube/objects.ts';
import type { Plan, PlanOptions } from '../../../runs/plan.ts';
import type { Step, StepContext } from '../../../runs/run.ts';
import { requireCapability } from '../../capabilities.ts';
import { deleteMachine, releaseHost, tidyUp } from '../../machines/departure.ts';
import { listMachines, machineList } from '../../machines/list.ts';
import { observeCluster } from '../../machines/managed.ts';
import { liveQuorumObstacle, otherControlPlanes, quorumObstacle } from '../../machines/quorum.ts';
import { abandonedHosts, readRoster, rosterOf } from '../../machines/roster.ts';
import { reclaimHost, submitHosts } from '../../machines/spares.ts';
import { type ClusterWork, existing, managedRecord, planOnCluster, type Resume } from '../../plan.ts';
import type { PreflightOptions } from '../../preflight.ts';
import { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';
import type { CapiObject, ClusterView } from '../../view/view.ts';
import { machineWait, type Wait } from '../../view/waits.ts';
import { refusal } from '../change.ts';
import { announced, type Consent, requireConsent } from '../node-volumes.ts';
import { chooseHosts, type ChosenHosts } from './hosts.ts';
import { machineNamed, quorumRefusal } from './rules.ts';

type Replacement = NonNullable<ClusterRecord['replacement']>;

/** What was asked for, or on a resume what was agreed to. */
interface Wish {
  /** The name of the Machine, of its Node or of its host. */
  machine: string;
  consent: Consent;
  hosts?: ChosenHosts;
}

export type ReplaceOptions = PlanOptions & PreflightOptions;

function groupOf(view: ClusterView, machine: CapiObject | undefined): CapiObject {
  const groups = [view.controlPlane ?? [], view.ofKind(MACHINE_DEPLOYMENT)].flat();
  const group = groups.find((one) => machine && view.machinesOf(one).includes(machine));
  if (group) return group;
  throw refusal(
    'machine',
    'It belongs to neither the control plane nor a MachineDeployment, so nothing would make another.',
    'Replace it with the means of its own provider.',
  );
}

function departureWait(name: string): Wait {
  return ({ machines }) => {
    const machine = machines.find(({ metadata }) => metadata.name === name);
    const detail = conditionOf(machine, 'Deleting')?.message?.replaceAll(/\s+/g, ' ');
    return machine && `${name} to be drained and deleted${detail ? ` (${detail})` : ''}`;
  };
}

/** The group's other machines may be dead too, so it waits only for those that are new. */
function successorWait({ group: name, siblings }: Replacement): Wait {
  return (view) => {
    const group = name ? view.pools.find(({ metadata }) => metadata.name === name) : view.controlPlane;
    const machines = group ? view.machinesOf(group) : [];
    const waits = machines
      .filter(({ metadata }) => !siblings.includes(metadata.name))
      .flatMap((one) => {
        const wait = machineWait(one);
        return wait && !wait.endsWith('replaced') ? [`${one.metadata.name} ${wait}`] : [];
      });
    return waits[0] ?? (machines.length < (group?.spec.replicas ?? 0) ? 'a new machine to be made' : undefined);
  };
}

async function listNow(session: ClusterSession): Promise<MachineList> {
  const { management, answers, platform } = session;
  const kube = await session.connect();
  const observed = await management.retryTransient('the cluster to list its nodes and volumes', (signal) =>
    observeCluster(kube, signal),
  );
  return machineList(answers, rosterOf(management.view, platform.machines?.fleet !== undefined), observed);
}

/** Decides again from the live state, and records the replacement before it changes anything. */
async function begin(session: ClusterSession, wish: Wish, context: StepContext): Promise<MachineSummary> {
  const { management, store, answers } = session;
  if (management.cluster.spec.paused) {
    const way = `Finish what paused it with \`slipway cluster resume ${store.name}\`.`;
    throw refusal('machine', 'Its Cluster is paused, so no machine can be made or deleted.', way);
  }
  const list = await listNow(session);
  const machine = machineNamed(answers, list, wish.machine);
  if (machine.role === 'control-plane' && machine.health !== 'deleting') {
    context.waitingFor('the other control planes to show that they are healthy');
    const others = otherControlPlanes(machine, list.machines);
    const obstacle = await liveQuorumObstacle(await session.connect(), others, management.view, context.signal);
    if (obstacle) throw quorumRefusal(store.name, machine, obstacle, others.length === 0);
  }
  const { view } = management;
  const object = view.machines.find(({ metadata }) => metadata.name === machine.name);
  const group = groupOf(view, object);
  requireConsent(machine.volumes, wish.consent, 'replace');
  const record = await store.record();
  const replacement: Replacement = {
    machine: machine.name,
    group: group === view.controlPlane ? undefined : group.metadata.name,
    siblings: view.machines.filter((one) => one !== object).map(({ metadata }) => metadata.name),
    from: machine.host,
    to: wish.hosts?.successor,
    destroys: [...(record.replacement?.destroys ?? []), ...announced(machine.volumes, context)],
    interrupts: record.replacement?.interrupts ?? record.phase,
  };
  const hosts = wish.hosts && { hosts: wish.hosts.all };
  await store.update({ phase: 'replacing', replacement, answers: { ...record.answers, ...hosts } });
  return machine;
}

function replaceWork(session: ClusterSession, wish: Wish, isResumed: boolean): ClusterWork {
  const { store } = session;
  let replacement: Replacement;

  const check: Step = {
    id: 'check',
    title: 'Check that it can go',
    async run(context) {
      const { management } = session;
      const named = ({ metadata }: CapiObject): boolean => metadata.name === wish.machine;
      const isPast =
        isResumed && !management.view.machines.some((one) => named(one) && !one.metadata.deletionTimestamp);
      const machine = isPast ? undefined : await begin(session, wish, context);
      replacement = recorded(await store.record());
      const object = management.view.machines.find(({ metadata }) => metadata.name === machine?.name);
      if (!machine || !object) return;
      if (replacement.to) {
        await reclaimHost(session, replacement.to, context);
        await submitHosts(session);
      }
      await releaseHost(session, object, machine.volumes.length > 0);
      await deleteMachine(session, machine);
    },
  };
  const remove: Step = {
    id: 'remove',
    title: 'Remove the machine',
    async run({ note }) {
      const { management } = session;
      const { machine, destroys, siblings, from: host } = replacement;
      await management.until(departureWait(machine));
      const staying = management.view.machines.filter(({ metadata }) => siblings.includes(metadata.name));
      await tidyUp(session, destroys, staying);
      if (host && abandonedHosts(management.view).includes(host))
        note(
          `${host} did not answer, so it was not cleaned. If it comes back, the cluster refuses it, and \`slipway cluster clean-host ${store.name} ${host}\` makes it a spare.`,
        );
    },
  };
  const bringUp: Step = {
    id: 'machines',
    title: 'Bring up its successor',
    async run({ note }) {
      const others = replacement.group ? [] : (await listNow(session)).machines;
      const [down] = others.filter(
        ({ name, role, health }) =>
          role === 'control-plane' && health !== 'ready' && replacement.siblings.includes(name),
      );
      if (!down) return session.management.until(successorWait(replacement));
      note(
        `No control plane is added while another is unhealthy, so now replace ${down.name}. Both then get successors.`,
      );
    },
  };
  const finish: Step = {
    ...session.finishStep(),
    run: (context) => session.finishStep({ phase: replacement.interrupts, replacement: undefined }).run(context),
  };
  return session.work([...session.startSteps('build'), check, remove, bringUp, finish]);
}

function recorded({ replacement, answers }: ClusterRecord): Replacement {
  if (replacement) return replacement;
  throw new SlipwayError('state-damaged', `The record of "${answers.name}" does not say what was being replaced.`, {
    remedy: `Name the machine again with \`slipway cluster replace ${answers.name} MACHINE\`.`,
  });
}

/** What can be refused without the system, which takes seconds to start. */
async function foresee(
  store: ClusterStore,
  record: ClusterRecord,
  request: RequestFor<'replace'>,
  options: ReplaceOptions,
): Promise<Wish> {
  const list = await listMachines(store, options.signal ?? new AbortController().signal);
  if (list.problem) {
    throw new SlipwayError('no-quorum', `Nothing is replaced while the API server does not answer. ${list.problem}`, {
      remedy:
        'Check that you can reach it. If most of the control planes are down, bring them back first: etcd needs a majority.',
    });
  }
  const wish = { machine: request.machine, consent: request.storage };
  // Without a roster, only the system knows the machines that have no Node.
  if (!record.answers.hosts && request.host === undefined && !(await readRoster(store))) return wish;
  const machine = machineNamed(record.answers, list, request.machine);
  if (machine.role === 'control-plane' && machine.health !== 'deleting') {
    const others = otherControlPlanes(machine, list.machines);
    // Only the system knows whether etcd runs on them, so this is the weaker rule.
    const obstacle = quorumObstacle(others, false);
    if (obstacle) throw quorumRefusal(store.name, machine, obstacle, others.length === 0);
  }
  requireConsent(machine.volumes, request.storage, 'replace');
  return { ...wish, machine: machine.name, hosts: await chooseHosts(record, list, machine, request, options) };
}

/** A dead machine keeps other operations from finishing, so it may interrupt those, and another replace. */
export async function planReplace(request: RequestFor<'replace'>, options: ReplaceOptions): Promise<Plan> {
  const store = await existing(request.name);
  return planOnCluster(store, 'replace', options, async () => {
    const record = await managedRecord(store, 'creating', 'scaling', 'upgrading', 'renewing', 'replacing');
    requireCapability(store, record, 'machines');
    const wish = await foresee(store, record, request, options);
    return replaceWork(await ClusterSession.open(store, record, options), wish, false);
  });
}

export const resumeReplace: Resume = async (store, record, options) => {
  const { machine, destroys, to } = recorded(record);
  const hosts = to === undefined ? undefined : { all: record.answers.hosts ?? [], successor: to };
  return replaceWork(await ClusterSession.open(store, record, options), { machine, consent: destroys, hosts }, true);
};
