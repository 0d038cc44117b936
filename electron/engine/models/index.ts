// Models as the window sees them. The command line imports the same parts one by one, to start faster.

export { addModel } from './add-model.ts';
export * from './applications/index.ts';
export { openRemains } from './remains.ts';
export { previewModelRemoval, removeModel } from './remove-model.ts';
export { listContexts } from '../../../shared/node/kube/load-kubeconfig.ts';
export { connectTarget } from '../clusters/target.ts';
export { planUpgrade, upgradeModel, upgradeOperator } from './upgrade/upgrade.ts';
export { listModels } from './views/list-models.ts';
export { followModelLogs, readModelLogs } from './views/pod-logs.ts';
export { readModel, watchModel } from './views/watch-model.ts';
export { removeVolume } from './volumes/operations.ts';
