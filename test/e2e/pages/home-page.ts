import type { Locator } from '@playwright/test';
import { DeleteDialog } from './delete-dialog.ts';
import { WizardPage } from './wizard-page.ts';

export class HomePage {
  readonly #main: Locator;
  readonly welcome: Locator;

  constructor(main: Locator) {
    this.#main = main;
    this.welcome = main.getByRole('heading', { name: 'Launch your first cluster' });
  }

  row(name: string): Locator {
    return this.#main.getByRole('listitem', { name, exact: true });
  }

  async newCluster(): Promise<WizardPage> {
    await this.#main.getByRole('button', { name: 'New cluster' }).click();
    return new WizardPage(this.#main);
  }

  async press(action: 'Open' | 'Stop' | 'Start' | 'Resume' | 'Delete', name: string): Promise<void> {
    await this.row(name).getByRole('button', { name: action }).click();
  }

  async askToDelete(name: string): Promise<DeleteDialog> {
    await this.press('Delete', name);
    return new DeleteDialog(this.#main.page(), name);
  }
}
