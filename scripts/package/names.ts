import packageJson from '../../package.json' with { type: 'json' };

export const DEBIAN_ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;
export const DEBIAN_FILE = `slipway_${packageJson.version}_${DEBIAN_ARCHITECTURE}.deb`;
export const TARBALL_FILE = `slipway-${packageJson.version}-linux-${process.arch}.tar.gz`;
