// The engine as the window sees it. The command line imports the same parts one by one, to start faster.

export { previewAnswers } from '../answers/preview.ts';
export type { Run } from '../runs/run.ts';
export { checkMachine } from './checks.ts';
export { previewDelete } from './operations/delete/preview.ts';
export {
  createCluster,
  deleteCluster,
  loadImage,
  resumeCluster,
  type RunOptions,
  startCluster,
  stopCluster,
  validateAnswers,
} from './operations.ts';
export { credentialQuestions, replaceCredentials } from './operations/credentials.ts';
export { reconcileCluster, scaleCluster, upgradeCluster, upgradeQuestions } from './operations/machines.ts';
export { listClusters } from './summary.ts';
export { readKubeconfig } from './workloads.ts';
