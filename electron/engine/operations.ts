// The planner of every operation in shared/common/operations.ts. Each one's code loads when it is first asked for.
import type { Resumable } from '../../shared/common/operations.ts';
import type { Operation, OperationRequest, RequestFor } from '../../shared/common/requests.ts';
import type { RestoreOptions } from './clusters/operations/backup/restore.ts';
import type { CreateOptions } from './clusters/operations/create.ts';
import type { Resume } from './clusters/plan.ts';
import type { TaskOptions } from './models/applications/tasks.ts';
import type { UpgradeOptions } from './models/upgrade/upgrade.ts';
import { type Plan, startRun } from './runs/plan.ts';
import type { Run } from './runs/run.ts';

/** `PlanOptions`, with the callbacks and streams that only some operations use. */
export type RequestOptions = CreateOptions & RestoreOptions & TaskOptions & UpgradeOptions;

type Planners = {
  [Name in Operation]: { plan: () => Promise<(request: RequestFor<Name>, options: RequestOptions) => Promise<Plan>> };
};

/** An operation that records a phase must say how it resumes. */
const PLANNERS: Planners & Record<Resumable, { resume: () => Promise<Resume> }> = {
  create: {
    plan: async () => (await import('./clusters/operations/create.ts')).planCreate,
    resume: async () => (await import('./clusters/operations/create.ts')).resumeCreate,
  },
  start: { plan: async () => (await import('./clusters/operations/start.ts')).planStart },
  stop: { plan: async () => (await import('./clusters/operations/stop.ts')).planStop },
  load: { plan: async () => (await import('./clusters/operations/load.ts')).planLoad },
  'scale-cluster': {
    plan: async () => (await import('./clusters/operations/scale.ts')).planScaleCluster,
    resume: async () => (await import('./clusters/operations/scale.ts')).resumeScale,
  },
  'upgrade-cluster': {
    plan: async () => (await import('./clusters/operations/upgrade/index.ts')).planUpgradeCluster,
    resume: async () => (await import('./clusters/operations/upgrade/index.ts')).resumeUpgrade,
  },
  replace: {
    plan: async () => (await import('./clusters/operations/replace/index.ts')).planReplace,
    resume: async () => (await import('./clusters/operations/replace/index.ts')).resumeReplace,
  },
  'clean-host': { plan: async () => (await import('./clusters/operations/clean-host.ts')).planCleanHost },
  'renew-certificates': {
    plan: async () => (await import('./clusters/operations/renew/index.ts')).planRenewCertificates,
    resume: async () => (await import('./clusters/operations/renew/index.ts')).resumeRenewal,
  },
  'add-addon': { plan: async () => (await import('./clusters/operations/addons.ts')).planAddAddon },
  'remove-addon': { plan: async () => (await import('./clusters/operations/addons.ts')).planRemoveAddon },
  reconcile: { plan: async () => (await import('./clusters/operations/reconcile.ts')).planReconcile },
  move: {
    plan: async () => (await import('./clusters/operations/move/index.ts')).planMove,
    resume: async () => (await import('./clusters/operations/move/index.ts')).resumeMove,
  },
  backup: { plan: async () => (await import('./clusters/operations/backup/backup.ts')).planBackup },
  restore: { plan: async () => (await import('./clusters/operations/backup/restore.ts')).planRestore },
  delete: {
    plan: async () => (await import('./clusters/operations/delete/index.ts')).planDelete,
    resume: async () => (await import('./clusters/operations/delete/index.ts')).resumeDelete,
  },
  'add-model': { plan: async () => (await import('./models/add-model.ts')).planAddModel },
  'upgrade-model': { plan: async () => (await import('./models/upgrade/upgrade.ts')).planUpgrade },
  'remove-model': { plan: async () => (await import('./models/remove-model.ts')).planRemoveModel },
  deploy: { plan: async () => (await import('./models/applications/deploy.ts')).planDeploy },
  configure: { plan: async () => (await import('./models/applications/change.ts')).planConfigure },
  scale: { plan: async () => (await import('./models/applications/scale.ts')).planScale },
  refresh: { plan: async () => (await import('./models/applications/refresh.ts')).planRefresh },
  'remove-app': { plan: async () => (await import('./models/applications/remove.ts')).planRemoveApplication },
  'remove-volume': { plan: async () => (await import('./models/volumes/operations.ts')).planRemoveVolume },
  'run-action': { plan: async () => (await import('./models/applications/tasks.ts')).planAction },
  exec: { plan: async () => (await import('./models/applications/tasks.ts')).planExec },
  resolve: { plan: async () => (await import('./models/applications/resolve.ts')).planResolve },
  'upgrade-operator': { plan: async () => (await import('./models/upgrade/upgrade.ts')).planUpgrade },
  relate: { plan: async () => (await import('./models/relations/relate.ts')).planRelate },
  unrelate: { plan: async () => (await import('./models/relations/relate.ts')).planUnrelate },
  'deploy-bundle': { plan: async () => (await import('./models/bundles/deploy-bundle.ts')).planBundle },
};

/** Generic, so that TypeScript pairs a request with its own planner. */
async function planAs<Name extends Operation>(
  name: Name,
  request: RequestFor<Name>,
  options: RequestOptions,
): Promise<Plan> {
  const planners: Planners = PLANNERS;
  return (await planners[name].plan())(request, options);
}

/** Throws all that the request can be refused for without a change. It starts nothing and changes nothing. */
export async function plan(request: OperationRequest, options: RequestOptions = {}): Promise<Plan> {
  if (request.operation !== 'resume') return planAs(request.operation, request, options);
  const { planResume } = await import('./clusters/operations/resume.ts');
  return planResume(request.name, options, (operation) => PLANNERS[operation].resume());
}

export async function startOperation(request: OperationRequest, options?: RequestOptions): Promise<Run> {
  return startRun(await plan(request, options));
}
