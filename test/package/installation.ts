import { copyFileSync, chownSync, mkdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, expect, type Page } from '@playwright/test';
import { findOnPath } from '../../shared/node/process/programs.ts';
import { DEBIAN_FILE, TARBALL_FILE, TEST_RELEASE } from '../../scripts/package/names.ts';
import { shellWord } from '../../shared/common/shell.ts';
import { TestHome } from '../support/home.ts';
import { asPlainUser, PLAIN_USER } from '../support/plain-user.ts';

export const TARBALL = join(TEST_RELEASE, TARBALL_FILE);
export const DEBIAN_PACKAGE = join(TEST_RELEASE, DEBIAN_FILE);

const HIDE_TOOLS = `umount -l /mnt/checkout /mnt/cache /mnt/node
for tool in node go python3 micromamba; do [ ! -e /usr/bin/$tool ] || mount --bind /dev/null /usr/bin/$tool; done`;

/** A plain user with an empty cache, no network and no build tools, in namespaces where root can install things. */
export class Installation extends TestHome {
  asRoot!: (script: string) => Promise<string>;
  /** The words that run a program as that user. */
  asUser: string[] = [];
  app = '';

  static async prepare() {
    const installation = new Installation();
    await installation.#prepare();
    return installation;
  }

  async #prepare() {
    this.asRoot = await asPlainUser(this);
    await this.asRoot(HIDE_TOOLS);
    const home = join(this.folder, 'home');
    mkdirSync(home);
    copyFileSync(process.env.XAUTHORITY!, join(home, '.Xauthority'));
    for (const path of [home, join(home, '.Xauthority')]) chownSync(path, PLAIN_USER, PLAIN_USER);
    this.asUser = [
      ...['setpriv', `--reuid=${PLAIN_USER}`, `--regid=${PLAIN_USER}`, '--clear-groups', 'env', '-i', '-C', home],
      ...['PATH=/usr/bin:/bin', `HOME=${home}`, `SLIPWAY_HOME=${this.path}`, `DISPLAY=${process.env.DISPLAY}`],
    ];
  }

  /** Into a read-only folder with a space in its name. `alter` is a script for that folder, run before it is sealed. */
  async unpackTarball(alter = ':') {
    const folder = join(this.folder, 'my apps');
    mkdirSync(folder);
    this.app = join(folder, 'slipway');
    await this.asRoot(`set -e; cd ${shellWord(folder)}; tar -xzf ${shellWord(TARBALL)}; ${alter}
      mount --bind -o ro "$PWD" "$PWD"`);
    this.launcher = [...this.asUser, join(this.app, 'slipway')];
  }

  /** The fuses shut Playwright out of the main process, so it gets the page alone, through Chromium's pipe. */
  async openWindow() {
    const [program, ...args] = [...this.enter, ...this.asUser, join(this.app, 'slipway-app')];
    const context = await chromium.launchPersistentContext(this.file('unused-profile'), {
      executablePath: realpathSync(findOnPath(program)!),
      args: [...args, '--remote-debugging-pipe'],
      ignoreDefaultArgs: true,
      viewport: null,
    });
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    return { page, [Symbol.asyncDispose]: () => context.close() };
  }
}

/** Insists that the page runs in Chromium's sandbox, and says which of its two kinds that is. */
export async function sandboxOf(page: Page) {
  const browser = await page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
  const renderer = processInfo.find(({ type }) => type === 'renderer')!.id;
  const hasOwn = (kind: string) =>
    readlinkSync(`/proc/${renderer}/ns/${kind}`) !== readlinkSync(`/proc/self/ns/${kind}`);
  expect(readFileSync(`/proc/${renderer}/status`, 'utf8')).toMatch(/^Seccomp:\s+2$/m);
  expect(hasOwn('pid')).toBe(true);
  return hasOwn('user') ? 'user namespace' : 'setuid';
}
