// The engine as the window sees it. The command line imports the same parts one by one, to start faster.
import type { Answers } from '../../shared/answers.ts';
import type { PlatformInfo } from '../../shared/platforms.ts';
import { readDraft } from '../answers/answers-file.ts';
import { resolveDraft } from '../answers/resolve.ts';
import { allPlatforms } from '../platforms/index.ts';

export { previewAnswers } from '../answers/preview.ts';
export type { Run } from '../runs/run.ts';
export { checkMachine } from './checks.ts';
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
export { credentialQuestions, replaceCredentials } from './cloud/credentials.ts';
export { reconcileCluster, scaleCluster, upgradeCluster, upgradeQuestions } from './cloud/operations.ts';
export { listClusters } from './summary.ts';
export { followLogs, readLogs, watchClusters, watchLastRun } from './watches.ts';
export { readKubeconfig, watchWorkloads } from './workloads.ts';

export function platformInfos(): PlatformInfo[] {
  return allPlatforms().map(({ info }) => info);
}

export async function readAnswersFile(path: string): Promise<Answers> {
  return resolveDraft(await readDraft(path));
}
