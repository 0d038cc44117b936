import { join } from 'node:path';
import type { Answers, FieldProblem, SecretStorage } from '../../../../shared/common/answers.ts';
import { type Failure, InputError, refuseProblems } from '../../../../shared/common/errors.ts';
import { withDefaults } from '../../../../shared/common/platforms.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { requireFreeName } from '../../answers/checks.ts';
import { dryRun } from '../../answers/dry-run.ts';
import { problemsOf, withoutBlanks } from '../../answers/problems.ts';
import { withoutSecrets } from '../../answers/secrets.ts';
import { settleAnswers, type SettleOptions } from '../../answers/settle.ts';
import { forgetSecrets } from '../../credentials/index.ts';
import { secretStorageStatus } from '../../credentials/keychain.ts';
import { lacksPodNetwork, planOf } from '../../platforms/cloud/manifests.ts';
import { findPlatform, platformNamed } from '../../platforms/index.ts';
import type { Host } from '../../platforms/platform.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { ClusterAddons } from '../addons/delivery.ts';
import { untilKubeadmAddons } from '../machines/services.ts';
import { type ClusterWork, planOnCluster, type Resume } from '../plan.ts';
import { preflight, type PreflightOptions } from '../preflight.ts';
import { refuseExposingTemplate } from '../secrets/exposure.ts';
import { copyNodeFiles, INPUTS, keepInputs } from '../secrets/inputs.ts';
import { ProvisionalStart } from '../session/provisional-start.ts';
import { ClusterSession } from '../session/session.ts';
import { clusterNames, type ClusterRecord, ClusterStore, cleanUpKilledRuns } from '../store.ts';
import {
  controlPlaneWait,
  firstControlPlaneWait,
  firstMachineWait,
  infrastructureWait,
  joinedWait,
  readyWait,
} from '../view/waits.ts';

export async function validateAnswers(given: Answers): Promise<FieldProblem[]> {
  const taken = (await clusterNames()).includes(given.name);
  const clash = taken ? [{ field: 'name', message: `There is already a cluster "${given.name}".` }] : [];
  return [...clash, ...(await problemsOf(withoutBlanks(given)))];
}

export async function refuseTakenName(store: ClusterStore): Promise<void> {
  if (!(await store.exists())) return;
  throw new InputError('name-taken', `There is already a cluster "${store.name}".`, {
    remedy: `Choose another name, or use that cluster: \`slipway cluster resume ${store.name}\` finishes or starts it.`,
  });
}

export interface CreateOptions extends PlanOptions, PreflightOptions, Pick<SettleOptions, 'placeOf'> {}

/** The checks offer a missing thumbprint for approval, so that alone is no reason to refuse before them. */
function awaitsApproval({ field }: FieldProblem, { platform, variables }: Answers): boolean {
  const { questions = [] } = findPlatform(platform)?.info ?? {};
  return questions.some(
    ({ kind, variable }) => kind === 'approval' && field === `variables.${variable}` && !variables[variable],
  );
}

export async function planCreate(request: RequestFor<'create'>, options: CreateOptions): Promise<Plan> {
  const given = withoutBlanks(request.answers);
  const problems = await problemsOf(given);
  refuseProblems(problems.filter((problem) => !awaitsApproval(problem, given)));
  const store = new ClusterStore(given.name);
  return planOnCluster(store, 'create', options, async () => {
    await refuseTakenName(store);
    const { answers, repair } = await preflight(given, options, options.signal ?? new AbortController().signal);
    if (problems.length > 0) refuseProblems(await problemsOf(answers));
    const record = { answers, createdAt: Date.now(), phase: 'creating', submitted: false } as const;
    const work = await firstCreateWork(store, record, request.secretStorage, options.placeOf);
    async function prepare(): Promise<void> {
      await repair?.();
      await cleanUpKilledRuns();
      await work.prepare?.();
    }
    return { ...work, prepare };
  });
}

export const resumeCreate: Resume = async (store, record, options) =>
  createWork(await ClusterSession.open(store, record, options), record);

/** Its `prepare` makes the state folder. `record` still has its secrets. */
export async function firstCreateWork(
  store: ClusterStore,
  record: ClusterRecord,
  storage?: SecretStorage,
  placeOf?: SettleOptions['placeOf'],
): Promise<ClusterWork> {
  const { account, templates } = platformNamed(record.answers.platform);
  const answers = templates
    ? await settleAnswers(record.answers, { signal: new AbortController().signal, placeOf })
    : record.answers;
  const session = new ClusterSession(store, answers);
  const work = createWork(session, record);
  const copy = async (folder: string): Promise<void> => void (await copyNodeFiles(join(folder, INPUTS), answers));
  if (!account) return { ...work, prepare: () => store.create({ ...record, answers }, copy) };

  const secrets = storage ?? ((await secretStorageStatus()).keychain ? 'keychain' : 'file');
  if (secrets === 'ask') await refuseExposingTemplate(answers);
  async function prepare(): Promise<void> {
    let kept: Awaited<ReturnType<typeof keepInputs>> = { files: {} };
    await store.create({ ...record, answers: await withoutSecrets(answers), secrets }, async (folder) => {
      kept = await keepInputs({ name: store.name, folder }, answers, secrets);
    });
    await session.useKept(kept);
  }
  return { ...work, prepare };
}

/** Every step can be repeated, so resuming is running them all again. */
function createWork(session: ClusterSession, { submitted }: ClusterRecord): ClusterWork {
  const { store } = session;
  const { account, host, machines, templates } = session.platform;
  const addonsOf = (): Promise<ClusterAddons> => ClusterAddons.of(store, session.answers);
  const lacksNetwork = (): Promise<boolean> => lacksPodNetwork(session.platform, session.answers);
  const check: Step = {
    id: 'dry-run',
    title: 'Check the manifests',
    async run({ signal, note, waitingFor }) {
      if (account) waitingFor('the account to say whether the name is free');
      const doubt = account && (await requireFreeName(session.answers, signal));
      if (doubt) note(doubt);
      waitingFor('the API server and the webhooks to validate them');
      refuseProblems(await dryRun(session.management.client, session.answers, await session.manifests(), signal));
      // An answer that an add-on cannot take must be found before any machine is made.
      const { wanted, answers } = await addonsOf();
      for (const addon of wanted) await addon.objects(answers);
    },
  };
  const nodes = session.answers.workers > 0 ? 'Bring up the node and DNS' : 'Bring up the controllers';
  const steps: Step[] = [
    ...session.startSteps('build'),
    ...((templates || session.answers.patches) && !submitted ? [check] : []),
    { id: 'manifests', title: 'Submit the manifests', run: () => submit(session, submitted) },
    {
      id: 'infrastructure',
      title: 'Provision the infrastructure',
      async run() {
        const { answers, management, platform } = session;
        await management.until(infrastructureWait);
        const finish = !answers.template && (await platform.account?.provider())?.afterInfrastructure;
        if (!finish) return;
        await management.retryTransient('the network to admit the cluster’s own machines', (signal) =>
          finish(management.client, withDefaults(answers, platform.info), signal),
        );
      },
    },
    {
      id: 'control-plane',
      title: 'Bring up the control plane',
      async run(context) {
        if (machines?.reportsBootstrap && firstMachineWait(session.management.view)) {
          await session.management.until(firstMachineWait);
          await session.management.redial();
        }
        await session.management.until(firstControlPlaneWait);
        // Now, since its nodes may not become Ready until the user adds something.
        await session.saveKubeconfig();
        for (const lack of (await planOf(session.platform, session.answers)).mustAdd) context.note(lack);
        const addons = await addonsOf();
        await addons.deliver(addons.wanted, context);
        if (!(await lacksNetwork())) await session.management.until(controlPlaneWait);
      },
    },
    {
      ...(machines ? { id: 'machines', title: 'Bring up the workers and add-ons' } : { id: 'nodes', title: nodes }),
      async run(context) {
        const addons = await addonsOf();
        if (await lacksNetwork()) {
          // Only the cloud controller, which uses its node's own network, can become ready.
          await session.management.until(joinedWait);
          return addons.settle(
            addons.wanted.filter(({ essential }) => essential),
            context,
          );
        }
        await session.management.until(readyWait);
        await addons.settle(addons.wanted, context);
        await untilKubeadmAddons(session, ['kube-proxy', 'coredns'], context);
      },
    },
    machines ? session.settleStep() : session.finishStep({ phase: 'created' }),
  ];

  async function forgetIfRefused(failure?: Failure): Promise<void> {
    if (!failure?.problems || (await store.record()).submitted) return;
    await forgetSecrets(store);
    await store.remove();
  }
  return session.work(host ? withHost(steps, host(store.folder, store.name), session) : steps, forgetIfRefused);
}

/** Puts the host's own work at the start of the steps that depend on it. */
function withHost(steps: Step[], host: Host, { store, answers }: ClusterSession): Step[] {
  let start: ProvisionalStart;
  const before: Record<string, Step['run']> = {
    async system(context) {
      await host.stop();
      start = new ProvisionalStart(host, context);
      // The node boots while the system starts, and the provider adopts it. On a resume it must come first anyway:
      // core dials a cluster that it knows at once, and would not try again for 30 s if nothing listened.
      await host.define(answers);
      await start.launch();
    },
    infrastructure: () => start.until('answering'),
    nodes: () => start.until('ready'),
    machines: () => start.until('ready'),
    async finish() {
      await start.commit();
      // At once, so that a kill cannot leave a running cluster recorded as unfinished.
      await store.update({ phase: 'created' });
    },
  };
  return steps.map((step) => ({
    ...step,
    async run(context): Promise<void> {
      await before[step.id]?.(context);
      await step.run(context);
    },
  }));
}

async function submit(session: ClusterSession, isResumed: boolean): Promise<void> {
  const { store, management } = session;
  const manifests = await session.manifests();
  await store.update({ submitted: true });
  for (const manifest of manifests) {
    // Providers write what they have made into the spec, which applying again could take out.
    const isThere =
      isResumed &&
      (await management.retryTransient('the manifests to be accepted', (signal) =>
        management.client.find(manifest, signal),
      ));
    if (!isThere) await management.apply([manifest]);
  }
}
