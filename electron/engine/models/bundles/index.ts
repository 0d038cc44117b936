// What the window can do with bundles. The command line imports the same parts one by one, to start faster.
export { type BundleResult, deployBundle, planBundle } from './deploy-bundle.ts';
export { exportBundle } from './export-bundle.ts';
export { isBundle, isBundlePath } from './is-bundle.ts';
