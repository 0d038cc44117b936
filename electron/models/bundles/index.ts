// What the window can do with bundles. The command line imports the same parts one by one, to start faster.
export { type BundleRequest, type BundleResult, deployBundle, planBundle } from './deploy-bundle.ts';
export { exportBundle, type ExportRequest } from './export-bundle.ts';
export { isBundle, isBundlePath } from './is-bundle.ts';
