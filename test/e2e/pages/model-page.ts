import { expect, type Locator, type Page } from '@playwright/test';
import { RUN_LIMIT } from './run-page.ts';

/** The screens about models: their wizards, their progress view and a model's own page. */
export class ModelPage {
  readonly #page: Page;
  readonly main: Locator;
  readonly dialog: Locator;
  readonly command: Locator;

  constructor(page: Page) {
    this.#page = page;
    this.main = page.getByRole('main');
    this.dialog = page.locator('[role=dialog], [role=alertdialog]').filter({ has: page.locator('form') });
    this.command = this.region('Equivalent command').locator('code');
  }

  region(name: string): Locator {
    return this.#page.getByRole('region', { name, exact: true });
  }

  /** By the start of its label, which may go on to give its type. */
  field(label: string): Locator {
    return this.#page.getByRole('textbox', { name: new RegExp(`^${label}\\b`) });
  }

  row(name: string): Locator {
    const header = this.#page.getByRole('rowheader', { name: new RegExp(`^${name}( Leader)?$`) });
    return this.#page.getByRole('row').filter({ has: header });
  }

  /** An application on the map. */
  node(application: string): Locator {
    return this.region('Map').getByRole('button', { name: new RegExp(`^${application} `) });
  }

  /** A card among radio buttons, by the start of its text. */
  async choose(title: string): Promise<void> {
    const radio = this.#page.getByRole('radio', { name: new RegExp(`^${title}( |$)`) });
    await this.#page.locator('label').filter({ has: radio }).click();
  }

  async openTab(name: string): Promise<void> {
    await this.main.getByRole('tab', { name }).click();
  }

  async chooseMore(application: string, item: string): Promise<void> {
    await this.main.getByRole('button', { name: `More for ${application}` }).click();
    await this.#page.getByRole('menuitem', { name: item }).click();
  }

  async answer(button: string): Promise<void> {
    await this.dialog.getByRole('button', { name: button, exact: true }).click();
  }

  /** Drops a file or folder on the window, as a file manager does. */
  async drop(path: string): Promise<void> {
    const session = await this.#page.context().newCDPSession(this.#page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await session.send('Input.dispatchDragEvent', { type, x: 600, y: 350, data });
    await session.detach();
  }

  /** Waits for the progress view's run to end, and fails at once, showing the cause, if it ends another way. */
  async expectOutcome(title: string): Promise<void> {
    const heading = this.main.getByRole('heading', { level: 1 });
    await expect(heading).toHaveText(/ (is \w+|failed|was \w+)$/, { timeout: 2 * RUN_LIMIT.timeout });
    expect(await heading.textContent(), (await this.main.getByRole('alert').allTextContents()).join()).toBe(title);
  }

  /** Waits until no change that was started from a dialog is under way. */
  async expectSettled(): Promise<void> {
    await expect(this.dialog).toBeHidden();
    await expect(this.main.getByRole('button', { name: 'Show progress' })).toBeHidden(RUN_LIMIT);
    await expect(this.#page.getByRole('alertdialog', { name: /failed$/ })).toBeHidden();
  }
}
