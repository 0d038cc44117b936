// electron-builder would download a tool to make a .deb, so dpkg-deb packs the unpacked app instead.
import { chmod, cp, mkdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { runCommand } from '../../electron/engine/components/install/command.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { CHECKOUT } from '../bootstrap/checkout.js';
import { DEBIAN_ARCHITECTURE } from './names.ts';

const HOME = 'opt/slipway';
const REMEDY = 'Check that dpkg is installed and that the disk has room, or leave it out with --formats tar.gz.';

/** Debian 13 and Ubuntu 24.04 renamed some libraries. */
const FOR_WINDOW = ['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1', 'libudev1'];
const FOR_NODES = ['runc', 'uidmap', 'slirp4netns', 'nftables', 'iproute2', 'util-linux', 'mount'];

/** From the checkout's assets, to their place in the package. */
const COPIES = {
  'package/debian/postinst': 'DEBIAN/postinst',
  'package/debian/postrm': 'DEBIAN/postrm',
  'package/debian/apparmor': `${HOME}/resources/apparmor`,
  'package/debian/slipway.desktop': 'usr/share/applications/slipway.desktop',
  'icons/icon.png': 'usr/share/icons/hicolor/512x512/apps/slipway.png',
  'icons/icon.svg': 'usr/share/icons/hicolor/scalable/apps/slipway.svg',
  '../LICENSE': 'usr/share/doc/slipway/copyright',
};

const COMPLETIONS = {
  bash: 'usr/share/bash-completion/completions/slipway',
  zsh: 'usr/share/zsh/vendor-completions/_slipway',
  fish: 'usr/share/fish/vendor_completions.d/slipway.fish',
};

function control(kibibytes: number): string {
  const fields = {
    Package: 'slipway',
    Version: packageJson.version,
    Architecture: DEBIAN_ARCHITECTURE,
    Maintainer: 'Slipway maintainers <maintainers@slipway.invalid>',
    'Installed-Size': kibibytes,
    Depends: [...FOR_WINDOW, ...FOR_NODES, 'ca-certificates'].join(', '),
    Recommends: 'libsecret-tools, openssh-client',
    Section: 'admin',
    Priority: 'optional',
    Description: `Kubernetes installer for the desktop\n ${packageJson.description}.`,
  };
  return Object.entries(fields).reduce((text, [name, value]) => `${text}${name}: ${value}\n`, '');
}

/** `root` is a scratch folder on the same disk as `app`. */
export async function makeDebianPackage(app: string, root: string, file: string, signal: AbortSignal): Promise<void> {
  const run = (program: string, ...args: string[]): Promise<string> =>
    runCommand(program, args, { signal, remedy: REMEDY });
  async function place(path: string): Promise<string> {
    await mkdir(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  }

  await run('cp', '--archive', app, await place(HOME));
  for (const [source, path] of Object.entries(COPIES)) await cp(join(CHECKOUT, 'assets', source), await place(path));
  for (const [shell, path] of Object.entries(COMPLETIONS))
    await writeFile(await place(path), await run(join(app, 'slipway'), 'completion', shell));
  await symlink(`/${HOME}/slipway`, await place('usr/bin/slipway'));
  await writeFile(join(root, 'DEBIAN/control'), control(Number.parseInt(await run('du', '-sk', root), 10)));
  await run('chmod', '-R', 'u=rwX,go=rX', root);
  // Chromium's sandbox for machines that allow no user namespaces.
  await chmod(join(root, HOME, 'chrome-sandbox'), 0o4755);
  await run('dpkg-deb', '--root-owner-group', '-Zgzip', '-z6', '--build', root, file);
}
