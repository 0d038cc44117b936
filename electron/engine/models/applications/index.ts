// What the window and the command line can do with charms and applications.
export { listExampleCharms } from '../charms/examples.ts';
export { readCharm } from '../charms/read-charm.ts';
export { configureApplication } from './change.ts';
export { checkDeployRequest, deployApplication, type DeployRequest } from './deploy.ts';
export { refreshApplication, type RefreshRequest } from './refresh.ts';
export { openRemovable, previewApplicationRemoval, removeApplication } from './remove.ts';
export { type ResolveOptions, resolveUnit } from './resolve.ts';
export { type Resources } from './resources.ts';
export { scaleApplication } from './scale.ts';
export type { SettledResult } from './progress/settle.ts';
export { execInUnit, runAction, type TaskResult } from './tasks.ts';
