import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type ElectronApplication, type Locator, type Page } from '@playwright/test';
import { ClusterPage } from './cluster-page.ts';
import { FormDialog } from './form-dialog.ts';
import { HomePage } from './home-page.ts';
import { LogsPanel } from './logs-panel.ts';
import { RunPage } from './run-page.ts';
import { WizardPage } from './wizard-page.ts';

const THEMES = ['dark', 'light'] as const;
/** A theme changes only colours, so only these rules can judge the second one differently. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

/** The real Electron window. Only the operating system's dialogs, which Playwright cannot reach, are answered for it. */
export class AppWindow {
  readonly app: ElectronApplication;
  readonly page: Page;
  readonly title: Locator;
  readonly home: HomePage;
  readonly wizard: WizardPage;
  readonly run: RunPage;
  readonly cluster: ClusterPage;
  readonly logs: LogsPanel;
  readonly errors: string[] = [];

  constructor(app: ElectronApplication, page: Page) {
    this.app = app;
    this.page = page;
    page.setDefaultTimeout(30_000);
    page.on('pageerror', (error) => this.errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    const main = page.getByRole('main');
    this.title = main.getByRole('heading', { level: 1 });
    this.home = new HomePage(main);
    this.wizard = new WizardPage(main);
    this.run = new RunPage(main);
    this.cluster = new ClusterPage(main);
    this.logs = new LogsPanel(main);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('main').getByRole('button', { name, exact: true });
  }

  dialog(title: string | RegExp): FormDialog {
    return new FormDialog(this.page, title);
  }

  /** All that the page has stored. */
  webStorage(): Promise<string> {
    return this.page.evaluate(() => JSON.stringify([sessionStorage, localStorage]));
  }

  toast(title: string | RegExp): Locator {
    return this.page.getByRole('region', { name: /notification/ }).getByRole('alertdialog', { name: title });
  }

  async goTo(item: string): Promise<void> {
    await this.page.getByRole('navigation').getByRole('button', { name: item }).click();
  }

  async chooseMenuItem(id: string): Promise<void> {
    await this.app.evaluate(({ Menu }, item) => Menu.getApplicationMenu()?.getMenuItemById(item)?.click(), id);
  }

  async tabTo(control: Locator): Promise<void> {
    await expect(control).toBeEnabled();
    for (let presses = 0; presses < 40; presses++) {
      if (await control.evaluate((element) => element === document.activeElement)) return;
      await this.page.keyboard.press('Tab');
    }
    await expect(control).toBeFocused();
  }

  clipboard(): Promise<string> {
    return this.app.evaluate(({ clipboard }) => clipboard.readText());
  }

  /** The file that the user picks in every file dialog from now on; without one, they dismiss it. */
  async willPick(path?: string): Promise<void> {
    await this.app.evaluate(({ dialog }, picked) => {
      const canceled = picked === undefined;
      dialog.showOpenDialog = async () => ({ canceled, filePaths: picked ? [picked] : [] });
      dialog.showSaveDialog = async () => ({ canceled, filePath: picked ?? '' });
    }, path);
  }

  /** The address that `act` hands to the user's browser. */
  async browsedBy(act: () => Promise<void>): Promise<string> {
    const asked = await this.app.evaluateHandle(({ shell }) => ({
      url: new Promise<string>((resolve) => (shell.openExternal = async (url) => resolve(url))),
    }));
    await act();
    return asked.evaluate(({ url }) => url);
  }

  /** Closes the window as its title bar does, presses `answer` in the question that follows, and gives its text. */
  closeAndAnswer(answer: string): Promise<string> {
    return this.app.evaluate(
      ({ BrowserWindow, dialog }, label) =>
        new Promise<string>((resolve) => {
          dialog.showMessageBox = async (...args: any[]) => {
            const { message, detail, buttons } = args.at(-1);
            resolve(`${message}\n${detail}`);
            return { response: buttons.indexOf(label), checkboxChecked: false };
          };
          BrowserWindow.getAllWindows()[0]?.close();
        }),
      answer,
    );
  }

  async shrinkToMinimum(): Promise<void> {
    const width = await this.app.evaluate(({ BrowserWindow }) => {
      const window = BrowserWindow.getAllWindows()[0]!;
      const [least = 0, lowest = 0] = window.getMinimumSize();
      window.setContentSize(least, lowest);
      return least;
    });
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width);
  }

  /** With SLIPWAY_SCREENSHOTS set, saves the screen into that folder, in both themes. */
  async capture(screen: string): Promise<void> {
    const folder = process.env.SLIPWAY_SCREENSHOTS;
    if (!folder) return;
    for (const colorScheme of THEMES) {
      await this.page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      await this.page.screenshot({ path: join(folder, `${screen}-${colorScheme}.png`) });
    }
  }

  /** Checks the screen as it is now, in both themes, and captures it. */
  async expectAccessible(screen: string): Promise<void> {
    await this.capture(screen);
    for (const colorScheme of THEMES) {
      await this.page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      // Left alone, AxeBuilder sends and compiles the whole of axe twice for every check.
      const axeSource = (await this.page.evaluate(() => 'axe' in globalThis)) ? ';' : undefined;
      const axe = new AxeBuilder({ page: this.page, axeSource }).options({ resultTypes: ['violations'] });
      if (colorScheme !== THEMES[0]) axe.withRules(COLOUR_RULES);
      // The default mode opens a second page, which Electron cannot.
      const { violations } = await axe.setLegacyMode().analyze();
      const findings = violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}: ${failureSummary}`));
      expect(findings, `${screen}, ${colorScheme}`).toEqual([]);
    }
  }
}
