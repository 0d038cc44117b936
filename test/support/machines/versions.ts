/** Of Kubernetes on test machines. conda-forge has both, so neither has to be compiled. */
export const KUBERNETES = { usual: 'v1.34.3', older: 'v1.33.4' };
