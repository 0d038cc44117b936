import type { Locator, Page } from '@playwright/test';

/** Any dialog that asks for one change. */
export class FormDialog {
  readonly dialog: Locator;
  readonly alert: Locator;

  constructor(page: Page, title: string | RegExp) {
    this.dialog = page.getByRole('dialog', { name: title }).or(page.getByRole('alertdialog', { name: title }));
    this.alert = this.dialog.getByRole('alert');
  }

  field(label: string): Locator {
    return this.dialog.getByLabel(label, { exact: true }).and(this.dialog.locator('input'));
  }

  async press(button: string): Promise<void> {
    await this.dialog.getByRole('button', { name: button, exact: true }).click();
  }
}
