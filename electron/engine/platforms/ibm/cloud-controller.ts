import type { Releases } from '../../addons/versions.ts';

/** Upstream publishes commits, not a release for each Kubernetes. It has none for v1.34, and runs that with v1.32's. */
export const IBM_RELEASES: Releases = { 30: '6256ccf', 32: 'ef83f3f', 35: '18eb523' };
