// An upgrade that runs kubeadm on each host in turn, and replaces no machine.
import { shellWord } from '../../../../../shared/common/shell.ts';
import { Semaphore } from '../../../../../shared/node/async/semaphore.ts';
import { together } from '../../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../../shared/node/kube/client.ts';
import type { Node } from '../../../../../shared/node/kube/core-types.ts';
import { conditionOf, identityOf, isTrue, NODE, reference } from '../../../../../shared/node/kube/objects.ts';
import type { InPlace } from '../../../platforms/platform.ts';
import type { Step, StepContext } from '../../../runs/run.ts';
import { addonsStep } from '../../addons/steps.ts';
import { cordon, drain, uncordon, untilRecovered } from '../../in-place/drain.ts';
import { outOfService, staticPodsOf, untilHealthy } from '../../in-place/health.ts';
import { recordDate } from '../../in-place/host-certificates.ts';
import { HOST_LIMIT_MS, isControlPlane, type Member, membersOf, notSettled } from '../../in-place/members.ts';
import {
  argumentChanges,
  type Arguments,
  configurationOf,
  pauseCluster,
  resumeCluster,
  upgradedConfiguration,
} from '../../in-place/objects.ts';
import type { ClusterWork } from '../../plan.ts';
import type { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord } from '../../store.ts';
import { readyWait } from '../../view/waits.ts';
import { tryChanges } from '../change.ts';
import { editKubeadmConfig } from './kubeadm-config.ts';
import { commit, originOf, recordUpgrade } from './origin.ts';
import { FIELD, type Upgrade, upgradedAnswers } from './rules.ts';

/** On a Node: the version to which its host has been upgraded, to the very end. */
const UPGRADED = 'slipway.io/upgraded-to';
const SENDING_AT_ONCE = 16;
const UNCORDON_LIMIT_MS = 10_000;
/** The first needs a node that takes any pod, and the second refuses cgroup v1, for which kubelet is configured. */
const IGNORED_CHECKS = '--ignore-preflight-errors=CreateJob,SystemVerification';

class InPlaceUpgrade {
  readonly #session: ClusterSession;
  readonly #upgrade: Upgrade;
  /** Those whose Nodes exist. */
  #members: Member[] = [];
  #pending: Member[] = [];
  #arguments: Arguments | undefined;

  constructor(session: ClusterSession, upgrade: Upgrade) {
    this.#session = session;
    this.#upgrade = upgrade;
  }

  get #controlPlaneSpec(): object {
    const clusterConfiguration = this.#arguments;
    return { version: this.#upgrade.version, kubeadmConfigSpec: clusterConfiguration && { clusterConfiguration } };
  }

  async check(inPlace: InPlace, isBegun: boolean, context: StepContext): Promise<void> {
    const session = this.#session;
    const { management, store, platform } = session;
    const kube = await session.connect();
    const { items: nodes } = await management.retryTransient('the cluster to list its nodes', (signal) =>
      kube.list<Node>(NODE, undefined, signal),
    );
    const nodeNamed = (name: string | undefined): Node | undefined =>
      nodes.find(({ metadata }) => metadata.name === name);
    for (const machine of isBegun ? [] : management.view.machines) {
      const { metadata, status } = machine;
      const title = status?.nodeRef?.name ?? metadata.name;
      if (metadata.deletionTimestamp || !isTrue(nodeNamed(status?.nodeRef?.name), 'Ready'))
        throw notSettled(store.name, `An upgrade needs every node, and ${title} is not Ready.`);
      if (conditionOf(machine, 'UpToDate')?.status === 'False')
        throw notSettled(store.name, `Cluster API is about to replace ${title}, whose objects have been edited.`);
    }
    const all = await membersOf(session, inPlace, context);
    this.#members = all.filter(({ node }) => nodeNamed(node));
    for (const { node } of all.filter((member) => !this.#members.includes(member)))
      context.note(`The Node ${node} was deleted, so its host is left out. Replace it once the upgrade has finished.`);
    const { version, isBack } = this.#upgrade;
    const isDone = ({ node }: Member): boolean => nodeNamed(node)?.metadata.annotations?.[UPGRADED] === version;
    this.#pending = isBack ? [] : this.#members.filter((member) => !isDone(member));

    const object = management.view.controlPlane;
    const manifests = await platform.manifests(upgradedAnswers(session.answers, this.#upgrade));
    const written = object && manifests.find((manifest) => identityOf(manifest) === identityOf(object));
    if (!object || !written) throw new Error('The cluster has no control plane.');
    this.#arguments = isBack ? undefined : argumentChanges(configurationOf(object), configurationOf(written));
    await tryChanges(management, [{ object, patch: { spec: this.#controlPlaneSpec }, field: FIELD }]);
  }

  async fetch(): Promise<void> {
    for (const { host } of this.#pending) await host.fetch(this.#upgrade.version);
  }

  /** Every host needs the new kube-proxy and CoreDNS as soon as the last control plane is upgraded. */
  async send({ signal, waitingFor }: StepContext): Promise<void> {
    const sending = new Semaphore(SENDING_AT_ONCE);
    const left = new Set(this.#pending);
    const report = (): void =>
      waitingFor(
        `${[...left]
          .map(({ host }) => host.title)
          .slice(0, 3)
          .join(', ')} to take the programs`,
      );
    report();
    const task =
      (member: Member) =>
      async (until: AbortSignal): Promise<void> => {
        await sending.run(() => member.host.stage(this.#upgrade.version), until);
        if (left.delete(member) && left.size > 0) report();
      };
    await together(this.#pending.map(task), signal);
  }

  async begin(record: ClusterRecord, context: StepContext): Promise<void> {
    const { store, management } = this.#session;
    await recordUpgrade(store, this.#upgrade, { origin: originOf(record, management.view) });
    await pauseCluster(management);
    // A run that was killed may have left a cordon on a host that is no longer the next.
    const kube = await this.#session.connect();
    for (const { node } of this.#members)
      if (node !== this.#pending[0]?.node) await uncordon(kube, node, context.signal);
    const steps = this.#pending.map((member): Step => ({
      id: `host-${member.node}`,
      title: `Upgrade ${member.host.title}`,
      run: (running) => this.#upgradeMember(kube, member, running),
    }));
    context.addSteps(steps, steps.length * HOST_LIMIT_MS);
  }

  async finish(context: StepContext): Promise<void> {
    await resumeCluster(this.#session, this.#controlPlaneSpec, context);
    const { management } = this.#session;
    // The host that kept an upgrade from going on must not keep it from ending.
    const isWhole = this.#members.length === management.view.machines.length;
    if (isWhole && !this.#upgrade.isBack) await management.until(readyWait);
  }

  async #upgradeMember(kube: Kube, member: Member, context: StepContext): Promise<void> {
    const { signal, waitingFor, note } = context;
    const { host, node } = member;
    const { version } = this.#upgrade;
    waitingFor(`${host.title} to answer`);
    const kubeadm = await host.stage(version);
    let evicted = new Set<string>();
    try {
      if (this.#members.length > 1) {
        await cordon(kube, node, signal);
        evicted = await drain(kube, node, context);
      } else note(`${node} is the only node, so it is not drained. Its pods stay, and may restart.`);
      await outOfService(kube, member, this.#members, context, () => this.#change(kube, member, kubeadm, context));
    } catch (error) {
      await uncordon(kube, node, AbortSignal.timeout(UNCORDON_LIMIT_MS)).catch(() =>
        note(`${node} may stay cordoned until the upgrade is resumed.`),
      );
      throw error;
    }
    await uncordon(kube, node, signal);
    const { management } = this.#session;
    if (isControlPlane(member)) await recordDate(management, member);
    await untilRecovered(kube, evicted, context);
    await management.retryTransient('the API server to answer', (until) =>
      kube.patch(reference(NODE, node), { metadata: { annotations: { [UPGRADED]: version } } }, '', until),
    );
  }

  /** kubelet may not be newer than an API server, so it is switched after kubeadm has run. */
  async #change(kube: Kube, member: Member, kubeadm: string, context: StepContext): Promise<void> {
    const { host } = member;
    const { version } = this.#upgrade;
    const isFirst = member === this.#members[0];
    await commit(this.#session.store);
    if (isFirst) await editKubeadmConfig(this.#session, (has) => upgradedConfiguration(has, version, this.#arguments));
    const command = isFirst ? `apply ${shellWord(version)} --yes` : 'node';
    context.waitingFor(`kubeadm to upgrade ${host.title}`);
    await host.runOnce(
      `upgrade-${version}`,
      `${shellWord(kubeadm)} upgrade ${command} ${IGNORED_CHECKS}`,
      'upgrade Kubernetes',
    );
    context.waitingFor(`the kubelet of ${host.title} to restart`);
    await host.switchTo(version);
    await untilHealthy(kube, [member], context, { version, staticPods: await staticPodsOf(kube, member, context) });
  }
}

export function inPlaceWork(
  session: ClusterSession,
  record: ClusterRecord,
  upgrade: Upgrade,
  inPlace: InPlace,
): ClusterWork {
  const work = new InPlaceUpgrade(session, upgrade);
  const forwards = (...steps: Step[]): Step[] => (upgrade.isBack ? [] : steps);
  return session.work([
    ...session.startSteps('build'),
    {
      id: 'dry-run',
      title: 'Check the change',
      run: (context) => work.check(inPlace, record.phase === 'upgrading', context),
    },
    ...forwards(
      { id: 'programs', title: `Get the programs of ${upgrade.version}`, untimed: true, run: () => work.fetch() },
      { id: 'send', title: 'Send them to the hosts', run: (context) => work.send(context) },
    ),
    { id: 'pause', title: 'Pause Cluster API', run: (context) => work.begin(record, context) },
    { id: 'objects', title: 'Bring Cluster API up to date', run: (context) => work.finish(context) },
    ...forwards(addonsStep(session)),
    session.settleStep(),
  ]);
}
