import type { Locator } from '@playwright/test';

export class LogsPanel {
  readonly panel: Locator;
  readonly lines: Locator;
  readonly search: Locator;
  readonly follow: Locator;

  constructor(main: Locator) {
    this.panel = main.getByRole('region', { name: 'Logs' });
    this.lines = this.panel.getByRole('log');
    this.search = this.panel.getByRole('searchbox', { name: 'Filter by text' });
    this.follow = this.panel.getByRole('checkbox', { name: 'Follow' });
  }

  async toggleSource(source: string): Promise<void> {
    await this.#pick('Sources', source);
    await this.panel.page().keyboard.press('Escape');
  }

  async chooseLevel(label: string): Promise<void> {
    await this.#pick('Level', label);
  }

  async #pick(list: string, option: string): Promise<void> {
    await this.panel.getByRole('button', { name: list }).click();
    await this.panel.page().getByRole('option', { name: option, exact: true }).click();
  }
}
