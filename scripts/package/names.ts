import { join } from 'node:path';
import packageJson from '../../package.json' with { type: 'json' };
import { CHECKOUT } from '../bootstrap/checkout.js';

export const RELEASE = join(CHECKOUT, 'release');
/** The tests' smaller packages have the names of the real ones, and must not replace them. */
export const TEST_RELEASE = join(RELEASE, 'tests');

export const DEBIAN_ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;
export const DEBIAN_FILE = `slipway_${packageJson.version}_${DEBIAN_ARCHITECTURE}.deb`;
export const TARBALL_FILE = `slipway-${packageJson.version}-linux-${process.arch}.tar.gz`;
