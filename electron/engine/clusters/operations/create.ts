import type { SecretStorage } from '../../../../shared/common/answers.ts';
import type { RunSnapshot } from '../../../../shared/common/runs.ts';
import { refuseProblems } from '../../../../shared/common/errors.ts';
import { withoutSecrets } from '../../answers/secrets.ts';
import { settleAnswers } from '../../answers/settle.ts';
import { forgetSecrets, secretStorageStatus } from '../../credentials/index.ts';
import { requireFreeName } from '../../answers/checks.ts';
import { planOf } from '../../platforms/cloud/manifests.ts';
import { platformNamed } from '../../platforms/index.ts';
import type { Step } from '../../runs/run.ts';
import { dryRun } from '../../answers/dry-run.ts';
import type { CloudPlan } from '../begin.ts';
import type { ClusterRecord, ClusterStore } from '../store.ts';
import { refuseExposingTemplate } from '../secrets/exposure.ts';
import { keepInputs, withAllCopies } from '../secrets/inputs.ts';
import { CloudSession } from '../session/session.ts';
import { controlPlaneWait, firstControlPlaneWait, infrastructureWait, readyWait } from '../view/waits.ts';

/** Makes the state folder. `record` still has its secrets. */
export async function firstCreatePlan(
  store: ClusterStore,
  record: ClusterRecord,
  storage?: SecretStorage,
): Promise<CloudPlan> {
  const answers = await settleAnswers(record.answers, { signal: new AbortController().signal });
  const secrets = storage ?? ((await secretStorageStatus()).keychain ? 'keychain' : 'file');
  const stored = { ...record, answers: await withoutSecrets(answers), secrets };
  if (secrets === 'ask') await refuseExposingTemplate(answers);
  let kept: Awaited<ReturnType<typeof keepInputs>> = { files: {} };
  await store.create(stored, async (folder) => {
    kept = await keepInputs({ name: store.name, folder }, answers, secrets);
  });
  return createPlan(new CloudSession(store, await withAllCopies(store, answers, kept), kept), stored);
}

/** Every step can be repeated, so resuming is running them all again. */
export function createPlan(session: CloudSession, { submitted }: ClusterRecord): CloudPlan {
  const { store, answers } = session;
  const check: Step = {
    id: 'dry-run',
    title: 'Check the manifests',
    async run({ signal, note, waitingFor }) {
      waitingFor('the account to say whether the name is free');
      const doubt = await requireFreeName(answers, signal);
      if (doubt) note(doubt);
      waitingFor('the API server and the webhooks to judge them');
      refuseProblems(await dryRun(session.management.client, answers, await session.manifests(), signal));
    },
  };
  const steps: Step[] = [
    ...session.startSteps('build'),
    ...(submitted ? [] : [check]),
    { id: 'manifests', title: 'Submit the manifests', run: () => submit(session, submitted) },
    {
      id: 'infrastructure',
      title: 'Provision the infrastructure',
      run: () => session.management.until(infrastructureWait),
    },
    {
      id: 'control-plane',
      title: 'Bring up the control plane',
      async run({ note }) {
        await session.management.until(firstControlPlaneWait);
        // Now, since its nodes may not become Ready until the user adds something.
        await session.management.saveKubeconfig();
        for (const lack of (await planOf(platformNamed(answers.platform), answers)).mustAdd) note(lack);
        await session.management.until(controlPlaneWait);
      },
    },
    { id: 'machines', title: 'Bring up the workers and add-ons', run: () => session.management.until(readyWait) },
    session.settleStep(),
  ];

  async function forgetIfRefused({ failure }: RunSnapshot): Promise<void> {
    if (!failure?.problems || (await store.record()).submitted) return;
    await forgetSecrets(store);
    await store.remove();
  }
  return session.plan(steps, forgetIfRefused);
}

async function submit(session: CloudSession, isResumed: boolean): Promise<void> {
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
