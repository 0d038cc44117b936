import type { Locator } from '@playwright/test';

export class ClusterPage {
  readonly #main: Locator;
  readonly nodes: Locator;
  readonly pods: Locator;

  constructor(main: Locator) {
    this.#main = main;
    this.nodes = main.getByRole('region', { name: 'Nodes', exact: true });
    this.pods = main.getByRole('region', { name: 'Pods', exact: true });
  }

  row(name: string): Locator {
    const header = this.#main.page().getByRole('rowheader', { name, exact: true });
    return this.#main.getByRole('row').filter({ has: header });
  }

  addon(name: string): Locator {
    const header = this.#main.page().getByRole('rowheader', { name: new RegExp(`^${name} `) });
    return this.#main.getByRole('region', { name: 'Add-ons' }).getByRole('row').filter({ has: header });
  }

  async chooseMore(item: string): Promise<void> {
    await this.#main.getByRole('button', { name: /^More for / }).click();
    await this.#main.page().getByRole('menuitem', { name: item }).click();
  }

  async openTab(name: 'Overview' | 'Processes' | 'Logs' | 'Last run'): Promise<void> {
    await this.#main.getByRole('tab', { name }).click();
  }
}
