import { InputError } from '../../../shared/common/errors.ts';
import { LOCAL_REPOSITORY } from '../../../shared/common/models/agent-image.ts';
import type { RequestBody, RequestFor } from '../../../shared/common/requests.ts';
import { hasLabels, ownerLabels } from '../../../shared/node/juju/labels.ts';
import { checkName, webhookName } from '../../../shared/common/models/names.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import {
  describeObject,
  type KubeObject,
  type Manifest,
  MUTATING_WEBHOOKS,
  reference,
} from '../../../shared/node/kube/objects.ts';
import type { Plan, PlanOptions } from '../runs/plan.ts';
import type { Step, StepContext } from '../runs/run.ts';
import { setting } from '../settings/current.ts';
import { ensureImages } from './images/ensure-images.ts';
import { repositoryUrl } from '../settings/image-repository.ts';
import { requireRightsToAdd } from './model-operator/add-rights.ts';
import { awaitModelOperator, replaceStuckPods } from './model-operator/await-operator.ts';
import { checkCharmsVolume } from './model-operator/charms-volume.ts';
import { modelNamespace, modelOperatorObjects } from './model-operator/objects.ts';
import { planModel } from './model-operator/plan.ts';
import type { ModelSpec } from './model-operator/spec.ts';
import { refuseForeignNamespace, surveyModel } from './model-operator/survey.ts';
import { modelPlan } from './model-run.ts';
import { deleteAndWait } from './removal.ts';
import { type ConnectedTarget, connectTarget } from '../clusters/target.ts';
import { Transaction } from './transaction.ts';

function checkRequest({ repository, credentials }: RequestBody<'add-model'>): void {
  if (repository !== undefined) repositoryUrl(repository);
  if (!credentials || repository || setting('image-repository')) return;
  throw new InputError('usage', 'A user name and password need the repository that they are for.', {
    remedy: 'Add --image-repository.',
  });
}

/** The model operator creates its own webhook, and leaves it behind if it is killed, so a rollback must delete it. */
async function rollBackWebhook(
  kube: Kube,
  transaction: Transaction,
  { name, uuid }: ModelSpec,
  signal: AbortSignal,
): Promise<void> {
  const webhook = reference(MUTATING_WEBHOOKS, webhookName(name));
  await transaction.refuseUnowned([webhook], signal);
  if (await kube.find(webhook, signal)) return;
  transaction.onRollback(describeObject(webhook), async (limit) => {
    const made = await kube.find(webhook, limit);
    if (made && hasLabels(made, ownerLabels(uuid))) await deleteAndWait(kube, made, limit);
  });
}

function addSteps(target: ConnectedTarget, name: string, asked: RequestFor<'add-model'>): Step[] {
  const { kube, server, sideloadCluster } = target;
  let request = asked;
  let spec: ModelSpec;
  let objects: Manifest[];
  let transaction: Transaction;
  let deployment: KubeObject;

  async function check({ signal, resources }: StepContext): Promise<void> {
    const survey = await surveyModel(kube, name, signal);
    refuseForeignNamespace(name, survey);
    // A cluster that takes images directly needs no repository, and an existing model keeps the one that it has.
    if (asked.credentials || !(sideloadCluster || survey.operator))
      request = { ...asked, repository: asked.repository ?? (setting('image-repository') || undefined) };
    spec = await planModel(target, name, survey, request, signal);
    objects = [...(survey.namespace ? [] : [modelNamespace(spec)]), ...modelOperatorObjects(spec)];
    transaction = resources.use(new Transaction(kube, ownerLabels(spec.uuid)));
    await transaction.refuseUnowned(objects, signal);
    await rollBackWebhook(kube, transaction, spec, signal);
    await checkCharmsVolume(kube, spec, asked.ref.target, signal);
  }

  async function provideImages(context: StepContext): Promise<void> {
    const { repository, version } = spec.images;
    if (repository === LOCAL_REPOSITORY) await ensureImages({ sideloadCluster, version }, context);
    else if (request.repository && !request.skipPush)
      await ensureImages({ sideloadCluster, repository, credentials: request.credentials, version, kube }, context);
  }

  async function create({ signal }: StepContext): Promise<void> {
    // The Deployment is the last object.
    for (const object of objects) deployment = await transaction.ensure(object, signal);
  }

  async function start(context: StepContext): Promise<void> {
    if (transaction.changed) await replaceStuckPods(kube, spec, context.signal);
    await awaitModelOperator(kube, spec, deployment, context);
    transaction.commit();
    context.setResult({ name, uuid: spec.uuid, server, version: spec.images.version, changed: transaction.changed });
  }

  return [
    { id: 'rights', title: 'Check your rights', run: ({ signal }) => requireRightsToAdd(kube, name, signal) },
    { id: 'check', title: 'Check what is already there', run: check },
    { id: 'images', title: 'Provide the images', run: provideImages },
    { id: 'objects', title: "Create the model's objects", run: create },
    { id: 'operator', title: 'Start the model operator', run: start },
  ];
}

/** Adds a model, or repairs one. If it fails or is cancelled, the cluster is put back as it was. */
export async function planAddModel(request: RequestFor<'add-model'>, options: PlanOptions): Promise<Plan> {
  const { ref } = request;
  checkName('model', ref.model);
  checkRequest(request);
  const target = await connectTarget(ref.target);
  const work = { steps: addSteps(target, ref.model, request), needsModel: false };
  return modelPlan({ ...target, target: ref.target, name: ref.model }, 'add-model', work, options);
}
