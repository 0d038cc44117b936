import type { Locator, Page } from '@playwright/test';

export class DeleteDialog {
  readonly #name: string;
  readonly field: Locator;
  readonly deleteButton: Locator;

  constructor(page: Page, name: string) {
    const dialog = page.getByRole('alertdialog', { name: `Delete ${name}?` });
    this.#name = name;
    this.field = dialog.getByRole('textbox', { name: `Type ${name} to confirm` });
    this.deleteButton = dialog.getByRole('button', { name: 'Delete cluster' });
  }

  async confirm(): Promise<void> {
    await this.field.fill(this.#name);
    await this.deleteButton.click();
  }
}
