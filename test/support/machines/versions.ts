export { KUBERNETES } from '../../../scripts/testing/host-components.ts';
