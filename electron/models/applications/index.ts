// What the window and the command line can do with charms and applications.
export { type ExampleCharm, listExampleCharms } from '../charms/examples.ts';
export { readCharm } from '../charms/read-charm.ts';
export { MAX_UNITS, type OperationOptions } from './application.ts';
export { configureApplication, type ConfigureRequest } from './change.ts';
export { checkDeployRequest, deployApplication, type DeployRequest } from './deploy.ts';
export { refreshApplication, type RefreshRequest } from './refresh.ts';
export { removeApplication, type RemoveOptions } from './remove.ts';
export { type ResolveOptions, resolveUnit } from './resolve.ts';
export { defaultImage, type Resources } from './resources.ts';
export { scaleApplication, type ScaleOptions } from './scale.ts';
export type { SettledResult } from './progress/settle.ts';
export { execInUnit, type ExecOptions, runAction, type TaskResult } from './tasks.ts';
