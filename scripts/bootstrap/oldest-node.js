// Under an older Node, npm silently leaves out the native parts of our tools.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  console.error(`Slipway's set-up needs Node.js 20.19, or 22.12 or later, and this is ${process.version}.`);
  console.error('Install a newer one, for example with `nvm install 24`, then run this again.');
  process.exit(1);
}
