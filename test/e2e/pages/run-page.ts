import { expect, type Locator } from '@playwright/test';
import { ClusterPage } from './cluster-page.ts';

/** How long real servers may take on a busy machine. */
export const RUN_LIMIT = { timeout: 150_000 };

export class RunPage {
  readonly #main: Locator;
  readonly steps: Locator;
  readonly conditions: Locator;
  readonly failure: Locator;
  readonly cancelButton: Locator;

  constructor(main: Locator) {
    this.#main = main;
    this.steps = main.getByRole('region', { name: 'Steps' });
    this.conditions = main.getByRole('region', { name: 'Conditions' });
    this.failure = main.getByRole('alert');
    this.cancelButton = main.getByRole('button', { name: 'Cancel' });
  }

  process(name: string): Locator {
    const label = this.#main.page().getByText(name, { exact: true });
    return this.#main.getByRole('region', { name: 'Processes' }).getByRole('listitem').filter({ has: label });
  }

  /** Waits for the run to end, and fails at once, showing the cause, if it ends another way. */
  async expectOutcome(title: string, patience = 1): Promise<void> {
    const heading = this.#main.getByRole('heading', { level: 1 });
    await expect(heading).toHaveText(/ (is [\w ]+|failed|was \w+)$/, { timeout: patience * RUN_LIMIT.timeout });
    expect(await heading.textContent(), (await this.failure.allTextContents()).join()).toBe(title);
  }

  async tryAgain(label: 'Retry' | 'Resume'): Promise<void> {
    await this.#main.getByRole('button', { name: label }).click();
    await expect(this.cancelButton).toBeVisible();
  }

  async openCluster(): Promise<ClusterPage> {
    await this.#main.getByRole('button', { name: 'Open cluster' }).click();
    return new ClusterPage(this.#main);
  }
}
