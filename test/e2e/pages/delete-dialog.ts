import type { Locator, Page } from '@playwright/test';

export class DeleteDialog {
  readonly #name: string;
  readonly dialog: Locator;
  readonly field: Locator;
  readonly deleteButton: Locator;

  constructor(page: Page, name: string, verb: 'Delete' | 'Forget' = 'Delete') {
    const dialog = page.getByRole('alertdialog', { name: `${verb} ${name}?` });
    this.#name = name;
    this.dialog = dialog;
    this.field = dialog.getByRole('textbox', { name: `Type ${name} to confirm` });
    this.deleteButton = dialog.getByRole('button', { name: `${verb} cluster` });
  }

  async confirm(): Promise<void> {
    await this.field.fill(this.#name);
    await this.deleteButton.click();
  }
}
