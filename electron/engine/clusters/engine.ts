// The engine as the window sees it. The command line imports the same parts one by one, to start faster.

export { previewAnswers } from '../answers/preview.ts';
export type { Run } from '../runs/run.ts';
export { checkMachine } from './checks.ts';
export { previewDelete } from './operations/delete/preview.ts';
export type { RunOptions } from './begin.ts';
export { createCluster, validateAnswers } from './operations/create.ts';
export { credentialQuestions, replaceCredentials } from './operations/credentials.ts';
export { deleteCluster } from './operations/delete/index.ts';
export { loadImage } from './operations/load.ts';
export { reconcileCluster } from './operations/reconcile.ts';
export { resumeCluster } from './operations/resume.ts';
export { scaleCluster } from './operations/scale.ts';
export { startCluster } from './operations/start.ts';
export { stopCluster } from './operations/stop.ts';
export { upgradeCluster, upgradeQuestions } from './operations/upgrade/index.ts';
export { listClusters } from './summary.ts';
export { readKubeconfig } from './workloads.ts';
